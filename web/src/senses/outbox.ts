/** Changes to labels go to the server in order. While it is away they wait, and are tried again. */

import type { Failure } from "../api/backend";
import type { QueryCache } from "../api/cache";
import type { Anchor, Corpus, Done, Options, Question } from "../api/types";
import { Observable } from "../state/observable";
import type { Effect } from "./effects";
import type { Shelf } from "./shelf";

const RETRY_MS = 1500;
/** The answers that a changed label outdates. */
export const FOLLOWERS: Question[] = [
  "senses",
  "history",
  "preview_import",
  "inventory",
  "rank_models",
  "agreement",
  "shares",
  "grouped_tokens",
  "sense_methods",
  "change_methods",
  "change",
  "preferences",
];

export interface Change {
  question: "label" | "rename" | "undo" | "redo" | "import_labels";
  asked: { options: Options; labels: string };
  args: Record<string, unknown>;
  word: string;
  /** What the page shows of it until the server does. */
  effect: Effect;
  /** What finds its tokens, should the texts change before it arrives. */
  anchors?: Anchor[];
  /** The letter that it undoes or redoes. */
  of?: string;
}

export interface Letter extends Change {
  id: string;
  corpus: { name: string; home?: string; edition?: string };
  done?: Done & { at: number };
  refusal?: string;
}

export class Outbox {
  /** Every letter of this tab, oldest first. */
  readonly letters = new Observable<Letter[]>([]);
  /** Why the first letter could not be sent, when it was last tried. */
  readonly obstacle = new Observable("");
  private link?: { cache: QueryCache; corpus: Corpus };
  private sending = false;
  private retry = 0;

  constructor(private readonly shelf?: Shelf<Letter>) {}

  async connect(cache: QueryCache, corpus: Corpus) {
    this.link = { cache, corpus };
    const left = await this.shelf?.takeOver();
    if (left?.length) this.keep([...left, ...this.letters.value]);
    await this.send();
  }

  post(change: Change): Letter {
    const { cache, corpus } = this.link!;
    const letter = {
      ...change,
      id: Math.random().toString(36).slice(2),
      corpus: { name: corpus.info.name, home: corpus.home, edition: cache.backend.edition },
    };
    this.keep([...this.letters.value, letter]);
    void this.send();
    return letter;
  }

  /** Whether the corpus that is open is the letter's: where it was, or with the same texts. */
  isDeliverable({ corpus }: Letter) {
    return corpus.home === this.link?.corpus.home || this.hasEdition(corpus.edition);
  }

  hasEdition(edition?: string) {
    return edition === this.link?.cache.backend.edition;
  }

  sendAgain(letters: Letter[]) {
    this.amend((letter) => letters.includes(letter) && { refusal: undefined });
    void this.send();
  }

  discard(letters: Letter[]) {
    this.keep(this.letters.value.filter((letter) => !letters.includes(letter)));
  }

  private async send() {
    const letter = this.letters.value.find((next) => isWaiting(next) && this.isDeliverable(next));
    if (this.sending || !letter || !this.link) return;
    const { cache } = this.link;
    clearTimeout(this.retry);
    this.sending = true;
    try {
      const done = { ...(await this.deliver(cache, letter)), at: performance.now() };
      this.amend(({ id }) => id === letter.id && { done, anchors: undefined, args: {} });
      this.amend(({ of }) => of === letter.id && { args: { action: done.action } });
    } catch (error) {
      const { kind, message } = error as Failure;
      if (kind === "unreachable" || kind === "outdated") {
        this.obstacle.set(kind === "unreachable" ? message : "");
        this.retry = setTimeout(() => this.send(), RETRY_MS);
        return;
      }
      this.discard(this.letters.value.filter(({ of }) => of === letter.id));
      this.amend(({ id }) => id === letter.id && { refusal: message });
    } finally {
      this.sending = false;
    }
    if (this.obstacle.value) cache.retryFailed();
    this.obstacle.set("");
    cache.forget(FOLLOWERS);
    void this.send();
  }

  /** Not through the cache, whose work the user can cancel. */
  private deliver({ backend }: QueryCache, { question, asked, args, anchors, corpus }: Letter) {
    const call =
      anchors && corpus.edition !== backend.edition
        ? { question: "label_lines" as const, args: { ...asked, anchors, sense: args.sense } }
        : { question, args: { ...asked, ...args } };
    const { signal } = new AbortController();
    return backend.ask({ ...call, signal, report: () => undefined }) as Promise<Done>;
  }

  private amend(change: (letter: Letter) => Partial<Letter> | false) {
    this.keep(
      this.letters.value.map((letter) => {
        const changed = change(letter);
        return changed ? { ...letter, ...changed } : letter;
      }),
    );
  }

  private keep(letters: Letter[]) {
    this.letters.set(letters);
    this.shelf?.put(letters.filter((letter) => isWaiting(letter) || isRefusedAnswer(letter)));
  }
}

export const isWaiting = (letter: Letter) => !letter.done && !letter.refusal;

/** Other changes cost one click to make again, but an answer took reading. */
export const isRefusedAnswer = (letter: Letter) => !!letter.refusal && letter.question === "label";
