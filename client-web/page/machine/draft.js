/** A field that shows one of the jar's values, but never over what the visitor is typing. */
export class Draft {
  /** Whether the field holds something that has been typed and not yet settled. */
  typed = false;
  #value;
  #show;

  /**
   * @param {HTMLInputElement} input
   * @param {(value: string) => void} [show] where more than the field shows the value
   */
  constructor(input, show = (value) => Object.assign(input, { value })) {
    this.#value = input.value;
    this.#show = show;
    input.addEventListener("input", () => {
      this.typed = true;
    });
  }

  /** @param {string | number} value */
  follow(value) {
    const isNew = String(value) !== this.#value;
    this.#value = String(value);
    if (isNew && !this.typed) this.#show(this.#value);
  }

  /** Gives up what was typed, now that it has been applied or refused. */
  settle() {
    this.typed = false;
    this.#show(this.#value);
  }
}
