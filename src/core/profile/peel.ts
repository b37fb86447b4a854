import { type Content, readContent } from "../document/content";
import { diagnose } from "../document/diagnose";
import { LAYERS, type LayerSpec, unwrap } from "../layers";
import { unwrapMarkedText } from "../layers/byte-order-mark";
import { type Cut, frameCuts, hasDigestLine, MAX_END, mayHoldDigest } from "../layers/frame-cuts";
import { describeFrame } from "../layers/frame-fields";
import { blamingKey, type Layer, type LayerContext } from "../layers/layer";
import { looksLikeText, looksPlain, startsAsNoise } from "../layers/looks";
import { attempt, Damage, SaveError } from "../problem";
import { SYNTAXES, type SyntaxName } from "../syntax";
import type { Syntax } from "../syntax/syntax";
import { isContainer } from "../value/value";
import { foreignFormat } from "./foreign";

/** How far some bytes could be opened. With neither `content` nor `error`, nothing recognised `bytes`. */
export interface Peeled {
  layers: LayerSpec[];
  /** What is inside those layers. */
  bytes: Buffer;
  syntax?: SyntaxName;
  content?: Content;
  error?: SaveError;
}

export interface PeelOptions extends LayerContext {
  /** Known from a profile, so that only the layers are in question. */
  syntax?: SyntaxName;
  layers?: boolean;
  frames?: boolean;
}

/** Where a search is. Under a guess, a lone number or string is no sign of a save. */
interface Step {
  depth: number;
  isGuess: boolean;
  isInFrame?: boolean;
  /** Inside a cipher whose key may be wrong, where trying the key again would only multiply the guesses. */
  isUnproved?: boolean;
}

const MAX_LAYERS = 8;
const [MAX_STEPS, MAX_STRETCHES] = [300, 3];
const LAST_RESORT: SyntaxName = "json";
const SYNTAX_NAMES = Object.keys(SYNTAXES) as SyntaxName[];

const resembles = (name: SyntaxName, bytes: Buffer): boolean => !!(SYNTAXES[name] as Syntax).resembles?.(bytes);
const startsBody = (bytes: Buffer): boolean =>
  LAYERS.some((layer) => layer.claims?.(bytes)) ||
  /^(\{\s*"|\[\s*[[{])/.test(bytes.toString("latin1", 0, 16)) ||
  SYNTAX_NAMES.some((name) => !SYNTAXES[name].marks && resembles(name, bytes));

function recordsIn(bytes: Buffer): Cut | undefined {
  for (const name of SYNTAX_NAMES) {
    const run = (SYNTAXES[name] as Syntax).recordsIn?.(bytes, MAX_END);
    if (run) return run;
  }
  return undefined;
}

/** Whether bytes that start so may be rightly decrypted. Random bytes nearly never pass. */
function isPlausible(start: Buffer): boolean {
  return looksPlain(start) || LAYERS.some((layer) => [...layer.guesses(start, {})].length > 0);
}

/** Finds the layers and syntax of some bytes, by trying whatever they look like until a syntax reads them. */
export function peel(bytes: Buffer, options: PeelOptions): Peeled {
  let stretchesLeft = MAX_STRETCHES;
  return new Search({ ...options, isPlausible, mayStretch: () => stretchesLeft-- > 0 }).run(bytes, {
    depth: 0,
    isGuess: false,
  });
}

const rank = ({ content, error }: Peeled): number => (content ? 2 : error ? 1 : 0);
/** Hex can happen to be one long number, and text packed into wide characters a key and its value. */
const holdsValues = (peeled: Peeled): peeled is Peeled & { content: Content } => {
  const { content } = peeled;
  return !!content && (!content.syntax.marks || (isContainer(content.parsed.root) && !(content.bytes[0] >= 0x80)));
};
const inside = (spec: LayerSpec, inner: Peeled): Peeled => ({ ...inner, layers: [spec, ...inner.layers] });

class Search {
  private stepsLeft = MAX_STEPS;

  constructor(private readonly options: PeelOptions) {}

  run(bytes: Buffer, step: Step): Peeled {
    let best: Peeled = { layers: [], bytes, error: foreignFormat(bytes) };
    if (best.error || diagnose(bytes) || this.stepsLeft-- <= 0) return best;
    const mayUnwrap = this.options.layers !== false && step.depth < MAX_LAYERS;
    const mayCut = mayUnwrap && this.options.frames !== false && !step.isInFrame;
    const claimant = mayUnwrap ? LAYERS.find((layer) => layer.claims?.(bytes)) : undefined;
    const framed = mayCut && !claimant && hasDigestLine(bytes) ? this.framed(bytes, step) : undefined;
    if (framed) return framed;
    // Even with a signature: the length that a binary save starts with can spell one.
    const read = this.read(bytes, step);
    if (read.content || !claimant) best = read;
    if (holdsValues(best) && !mayHaveTrailer(best.content)) return best;
    for (const attempted of mayUnwrap && !holdsValues(best) ? this.unwrapped(bytes, claimant, step) : []) {
      if (attempted.content) return attempted;
      if (rank(attempted) > rank(best) || (rank(best) === 0 && !best.layers.length)) best = attempted;
    }
    return (mayCut && this.framed(bytes, step, best)) || best;
  }

  private read(bytes: Buffer, { isGuess }: Step): Peeled {
    const marked = attempt(() => unwrapMarkedText(bytes));
    if (marked instanceof SaveError) return { layers: [], bytes, error: isGuess ? undefined : marked };
    const plain = marked?.inner ?? bytes;
    // A lenient text syntax can make a key and a value of any bytes with an equals sign in them.
    if (startsAsNoise(plain) && this.options.syntax && SYNTAXES[this.options.syntax].marks)
      return { layers: [], bytes };
    const candidates = startsAsNoise(plain) ? SYNTAX_NAMES.filter((name) => !SYNTAXES[name].marks) : SYNTAX_NAMES;
    const resembling = candidates.filter((name) => resembles(name, plain));
    let failure: Peeled | undefined;
    for (const syntax of this.options.syntax ? [this.options.syntax] : new Set([...resembling, LAST_RESORT])) {
      const content = attempt(() => readContent(bytes, SYNTAXES[syntax]));
      if (content instanceof SaveError) {
        if (resembling.length) failure ??= { layers: [], bytes, syntax, error: content };
        continue;
      }
      // The length that a cut binary save starts with can spell a quote, and so one long JSON string.
      const isChance = failure ? !resembling.includes(syntax) : isGuess && !resembling.length;
      if (!isChance || isContainer(content.parsed.root)) {
        return { layers: [], bytes, syntax, content };
      }
    }
    return failure ?? { layers: [], bytes };
  }

  private *unwrapped(bytes: Buffer, claimant: Layer<LayerSpec> | undefined, step: Step): Generator<Peeled> {
    for (const layer of LAYERS) {
      const isClaimed = layer === claimant;
      // Bytes with a signature are not ciphertext.
      for (const spec of layer.guesses(bytes, claimant || step.isUnproved ? {} : this.options)) {
        const wrapper = attempt(() => unwrap(bytes, spec, this.options));
        if (wrapper instanceof SaveError) {
          if (isClaimed) yield { layers: [spec], bytes, error: wrapper };
          continue;
        }
        const isUnproved = wrapper.needsSecret && !wrapper.provesSecret;
        const inner = this.run(wrapper.inner, {
          depth: step.depth + 1,
          isGuess: step.isGuess || !isClaimed,
          isUnproved: step.isUnproved || isUnproved,
        });
        // Any bytes can be run through a cipher or a bare decompressor, so that alone shows nothing.
        if (rank(inner) === 0 && (isUnproved || (!isClaimed && !looksLikeText(bytes) && !wrapper.provesSecret)))
          continue;
        yield inside(spec, { ...inner, error: inner.error && blamingKey(inner.error, [wrapper]) });
      }
    }
  }

  /** `whole` is what the bytes gave uncut. If that was a save or is still to be tried, only a digest explains them better. */
  private framed(bytes: Buffer, step: Step, whole?: Peeled): Peeled | undefined {
    let failure: Peeled | undefined;
    for (const cut of frameCuts(bytes, startsBody, recordsIn(bytes))) {
      if (
        (!whole || (holdsValues(whole) && !isScrap(whole.content))) &&
        !mayHoldDigest(cut.trailer) &&
        !mayHoldDigest(cut.header)
      )
        continue;
      // What starts as a save and is cut short may still hold a scrap that reads as one.
      if (whole?.error instanceof Damage && cut.header.length > 0 && !isWholeBody(cut.body, bytes)) continue;
      const inner = this.run(cut.body, { ...step, depth: step.depth + 1, isGuess: true, isInFrame: true });
      const { content } = inner;
      if (content && !mayHaveTrailer(content)) return inside(describeFrame(cut, content.bytes), inner);
      // A body that is encrypted or damaged inside says more than its frame would.
      const isTelling = !content && inner.layers.length > 0 && !(inner.error instanceof Damage);
      if (isTelling && whole && rank(whole) === 0) failure ??= inside(describeFrame(cut, cut.body), inner);
    }
    return failure;
  }
}

/** Readers stop at a zero byte or after one value, and so may pass over a digest that follows. */
function mayHaveTrailer({ syntax, bytes, parsed }: Content): boolean {
  return syntax.marks ? bytes.subarray(-200).includes(0) : parsed.problems.length > 0;
}

/** A small number in a header can pass for the length of a record, and what follows for one scalar. */
const isScrap = ({ parsed }: Content): boolean => !isContainer(parsed.root) && parsed.problems.length > 0;

/** A header can pass for the start of a damaged save. What it frames is then text, or else nearly all of the file. */
function isWholeBody(body: Buffer, file: Buffer): boolean {
  return (
    (looksLikeText(body) && !looksLikeText(file)) ||
    (!looksLikeText(file) && body.length > Math.max(32, file.length / 2))
  );
}
