import { attempt, type Problem, SaveError } from "../problem";
import type { Rules, Scope, Site } from "../value/rules";
import type { Container } from "../value/value";
import { entryName } from "./to-json";

export const WILDCARD = "*";

export function pointerOf(segments: readonly string[]): string {
  return segments.map((segment) => `/${segment.replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

/** How a path names a child: as readable JSON does, except that a key really named `*` says so. */
export function segmentFor(name: string): string {
  return name === WILDCARD ? "$String(*)" : name;
}

/** A position in a save. Its path is worked out only if a message needs it. */
export class Place {
  private constructor(
    readonly parent?: Place,
    /** A segment, or an index into `container`. */
    private readonly name: string | number = "",
    private readonly container?: Container,
  ) {}

  static readonly ROOT = new Place();

  child(container: Container, index: number): Place {
    return new Place(this, index, container);
  }

  named(segment: string): Place {
    return new Place(this, segment);
  }

  get segment(): string {
    const { name, container } = this;
    return typeof name === "string" ? name : segmentFor(entryName(container as Container, name));
  }

  get segments(): string[] {
    const segments: string[] = [];
    for (let place: Place = this; place.parent; place = place.parent) segments.push(place.segment);
    return segments.reverse();
  }

  get path(): string {
    return pointerOf(this.segments);
  }
}

/** A place that is being edited: it knows the rules in force there, and collects what the user should be told. */
export class EditSite implements Site {
  constructor(
    private readonly scope: Scope,
    private readonly notes: Problem[],
    /** Shared by all the sites of one edit. */
    private readonly mode = { keepsGoing: false },
    readonly place: Place = Place.ROOT,
    /** Where the rules in force begin. */
    private readonly top: Place = Place.ROOT,
  ) {}

  get segments(): string[] {
    return this.place.segments.slice(this.top.segments.length);
  }

  get rules(): Rules {
    return this.scope.rules;
  }

  child(container: Container, index: number): EditSite {
    return this.descend(this.place.child(container, index));
  }

  named(segment: string): EditSite {
    return this.descend(this.place.named(segment));
  }

  private descend(place: Place): EditSite {
    const { inner, rules } = this.scope;
    const scope = inner ? (inner.get(place.segment) ?? { rules }) : this.scope;
    return new EditSite(scope, this.notes, this.mode, place, scope.rules === rules ? this.top : place);
  }

  refuse(reason: string, remedy: string): never {
    throw new SaveError(reason, remedy, { path: this.place.path });
  }

  note(message: string, severity: Problem["severity"] = "warning"): void {
    this.notes.push({ severity, message, path: this.place.path });
  }

  /** Runs `action` for its result alone, which is undefined if it is refused. */
  quietly<Result>(action: () => Result): Result | undefined {
    let result: Result | undefined;
    this.tentatively(() => {
      result = action();
    });
    return result;
  }

  /** Runs `action`, and if it is refused or returns nothing, takes back its notes. */
  tentatively<Result>(action: () => Result | undefined): Result | undefined {
    const [noted, { keepsGoing }] = [this.notes.length, this.mode];
    this.mode.keepsGoing = false;
    try {
      const result = action();
      if (result !== undefined) return result;
    } catch (error) {
      if (!(error instanceof SaveError)) throw error;
    } finally {
      this.mode.keepsGoing = keepsGoing;
    }
    this.notes.length = noted;
    return undefined;
  }

  /** Runs `action`. When all the problems of a text are wanted, a refusal becomes a note and `placeholder` stands in. */
  orElse<Result>(placeholder: Result, action: () => Result): Result {
    if (!this.mode.keepsGoing) return action();
    const result = attempt(action);
    if (!(result instanceof SaveError)) return result;
    this.notes.push(result.problem);
    return placeholder;
  }
}
