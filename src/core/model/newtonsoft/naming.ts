import type { Settings } from "../file";

const isUpper = (character: string | undefined): boolean => !!character && /\p{Lu}/u.test(character);

/** `MaxHP` becomes `maxHP`, and `HPMax` becomes `hpMax`. */
function camelCase(name: string): string {
  let length = 0;
  while (isUpper(name[length])) {
    const next = name[length + 1];
    const startsWord = length > 0 && next !== undefined && !isUpper(next) && !/\p{Z}/u.test(next);
    if (startsWord) break;
    length++;
  }
  return name.slice(0, length).toLowerCase() + name.slice(length);
}

function separated(name: string, separator: string): string {
  let [result, state] = ["", "start"];
  for (let index = 0; index < name.length; index++) {
    const [character, next] = [name[index], name[index + 1]];
    if (character === " ") state = state === "start" ? state : "newWord";
    else if (isUpper(character)) {
      const endsAcronym = state === "upper" && next !== undefined && !isUpper(next) && next !== separator;
      if (endsAcronym || state === "lower" || state === "newWord") result += separator;
      [result, state] = [result + character.toLowerCase(), "upper"];
    } else if (character === separator) [result, state] = [result + separator, "start"];
    else [result, state] = [result + (state === "newWord" ? separator : "") + character, "lower"];
  }
  return result;
}

export function renamed(name: string, naming: Settings["naming"] | Settings["enums"]): string {
  if (naming === "camelCase") return camelCase(name);
  if (naming === "snakeCase") return separated(name, "_");
  return naming === "kebabCase" ? separated(name, "-") : name;
}
