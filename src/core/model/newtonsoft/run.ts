import { type Problem, SaveError } from "../../problem";
import { Place } from "../../readable/place";
import type { Gap } from "../file";
import type { Model } from "../model";
import { type ClassShape, declaredMember, type Member, type Runtime } from "../shape";

/** The game that will load a save. */
export interface Game {
  readonly model: Model;
  readonly runtime: Runtime;
  /** Takes the player's time zone to be that of each date in the save, instead of this machine's. */
  readonly keepsOffsets?: boolean;
}

/** Something that the outcome depends on and that the model does not know. */
export interface Doubt {
  readonly place: Place;
  readonly message: string;
  /** An edit matters if it is at, inside or around one of these. */
  readonly watches: readonly Place[];
}

const GAP_WORDS: Record<Gap["kind"], string> = {
  getter: "is computed by the game",
  setter: "has a setter that may change it",
  condition: "is written only under a condition",
  initial: "starts with a value that is not constant",
  code: "runs code of its own when it is loaded or saved",
  constructor: "has no constructor that Newtonsoft can call, so it loads only if the game makes the object itself",
  converter: "has a custom converter",
  type: "is not in the source",
  unseen: "is in no save that the model was learned from, and may be written with or without a converter",
  order: "is a partial class, and no save that the model was learned from shows where these members go",
  symbol: "is declared otherwise if a symbol for #if is defined",
};

/** One load and save: what it runs on, and what it finds on the way. */
export class Run {
  readonly doubts: Doubt[] = [];
  /** The first place at which each class or collection member was missing or null. */
  readonly absences = new Map<Member, Problem>();
  readonly danglingReferences: Problem[] = [];
  /** Strings are being read from a JObject, in which date-like ones have become dates. */
  throughJObject = false;
  readonly model: Model;
  readonly runtime: Runtime;
  readonly keepsOffsets: boolean;

  constructor({ model, runtime, keepsOffsets = false }: Game) {
    [this.model, this.runtime, this.keepsOffsets] = [model, runtime, keepsOffsets];
  }

  fail(place: Place, reason: string, remedy: string): never {
    throw new SaveError(`the game cannot read the file: ${reason}`, remedy, { path: place.path });
  }

  doubt(place: Place, message: string, watches: readonly Place[] = [place]): void {
    this.doubts.push({ place, message, watches });
  }

  /** `owner` is the object whose members the gap involves. */
  meet(gap: Gap, place: Place, owner?: { shape: ClassShape; place: Place }): void {
    if (gap.rule !== null) return;
    const outcome =
      gap.kind === "symbol"
        ? `: ${gap.source}`
        : /^(constructor|unseen|order)$/.test(gap.kind)
          ? ""
          : ", so the stored value is assumed";
    const message = `${gap.at} ${GAP_WORDS[gap.kind]}${outcome}. Its rule can be filled in under "unmodelled" in the model file.`;
    const involved =
      owner && gap.involves?.map((name) => owner.place.named(declaredMember(owner.shape, name)?.name ?? name));
    const own = place === owner?.place ? [] : [place];
    const watches = involved ? [...own, ...involved] : [owner?.place ?? place];
    this.doubt(place, message, gap.reachesOut ? [Place.ROOT] : watches);
  }
}
