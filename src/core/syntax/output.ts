/** Collects new text and ranges of existing bytes, and joins them once. */
export class Output {
  private readonly chunks: Buffer[] = [];
  private pendingText = "";
  private source?: Buffer;
  private start = 0;
  private end = 0;

  text(text: string): void {
    this.flushRange();
    this.pendingText += text;
    if (this.pendingText.length > 1 << 16) this.flushText();
  }

  copy(source: Buffer, start = 0, end = source.length): void {
    if (start >= end) return;
    if (source === this.source && start === this.end) {
      this.end = end;
      return;
    }
    this.flushText();
    this.flushRange();
    [this.source, this.start, this.end] = [source, start, end];
  }

  finish(): Buffer {
    this.flushText();
    this.flushRange();
    return Buffer.concat(this.chunks);
  }

  private flushText(): void {
    if (this.pendingText) this.chunks.push(Buffer.from(this.pendingText));
    this.pendingText = "";
  }

  private flushRange(): void {
    if (this.source) this.chunks.push(this.source.subarray(this.start, this.end));
    this.source = undefined;
  }
}
