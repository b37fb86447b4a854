/** What a profile says about where a game keeps its saves, and how it treats their copies. */
export interface SlotRules {
  /** Relative to the profile, or starting with `~` or an environment variable. */
  folders?: string[];
  backups?: {
    /** In the order in which the game tries them. `{name}` and `{stem}` stand for the save's. */
    names: string[];
    rotate?: boolean;
  };
  /** The path of the slot's own number. */
  slotIndex?: string;
  /** Of two copies from different devices, the one with the higher value at this path wins. */
  keepHigher?: string;
}
