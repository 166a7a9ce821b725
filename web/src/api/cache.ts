/** Answers, shared between the parts of the page. Work that nobody waits for is cancelled. */

import { CancelledError, QueryClient, QueryObserver } from "@tanstack/query-core";
import { Observable } from "../state/observable";
import { type Backend, Failure } from "./backend";
import type { Answer, Arguments, Progress, Question } from "./types";

/** How long work goes on unwatched, since another part of the page may be about to take over. */
const HANDOVER_MS = 50;
const CANCELLED = new Failure("Cancelled.", "cancelled");
const failureOf = (error: Error) =>
  (error instanceof CancelledError ? CANCELLED : error) as Failure;

/** An answer as one part of the page sees it. */
export interface Query<T> {
  readonly data?: T;
  /** When `data` was asked for. */
  readonly askedAt: number;
  readonly failure?: Failure;
  start(): void;
  watch(watcher: () => void): () => void;
}

export class QueryCache {
  /** The progress of each question that is being answered. */
  readonly running = new Observable<(Progress | null)[]>([]);
  private readonly progress = new WeakMap<object, Progress | null>();
  // Answers come from this computer, and stay true until they are forgotten.
  private readonly client = new QueryClient({
    defaultOptions: {
      queries: {
        networkMode: "always",
        retry: false,
        staleTime: Infinity,
        structuralSharing: false,
      },
    },
  });

  constructor(readonly backend: Backend) {
    this.client.getQueryCache().subscribe(({ type }) => type === "updated" && this.announce());
  }

  get<Q extends Question>(question: Q, args: Arguments<Q>): Query<Answer<Q>> {
    const observer = new QueryObserver(this.client, this.asking(question, args));
    return {
      get data() {
        return observer.getCurrentResult().data?.answer;
      },
      get askedAt() {
        return observer.getCurrentResult().data?.askedAt ?? 0;
      },
      get failure() {
        const { error, isFetching } = observer.getCurrentResult();
        return error && !isFetching ? failureOf(error) : undefined;
      },
      start: () => void observer.refetch(),
      watch(watcher) {
        const stop = observer.subscribe(watcher);
        return () => void setTimeout(stop, HANDOVER_MS);
      },
    };
  }

  /** Ask afresh, for something that is done and not shown. */
  async perform<Q extends Question>(question: Q, args: Arguments<Q>): Promise<Answer<Q>> {
    const afresh = { ...this.asking(question, args), staleTime: 0, gcTime: 0 };
    const { answer } = await this.client.query(afresh).catch((e) => Promise.reject(failureOf(e)));
    return answer;
  }

  /** Ask again for what is on screen, and drop the rest. */
  forget(questions: Question[]) {
    this.drop(questions.map((question) => ({ queryKey: [question] })));
  }

  forgetAll() {
    this.drop([{ queryKey: [] }]);
  }

  private drop(filters: { queryKey: Question[] }[]) {
    for (const outdated of filters) {
      this.client.removeQueries({ ...outdated, type: "inactive" });
      // Else a first answer that is already on its way would be taken for the new one.
      void this.client.cancelQueries(outdated, { revert: false, silent: true });
      void this.client.refetchQueries(outdated);
    }
  }

  retryFailed() {
    void this.client.refetchQueries({ type: "active", predicate: ({ state }) => !!state.error });
  }

  cancel() {
    void this.client.cancelQueries({}, { revert: false });
  }

  private asking<Q extends Question>(question: Q, args: Arguments<Q>) {
    const queryFn = async ({ queryKey, signal }: { queryKey: object; signal: AbortSignal }) => {
      const report = (progress: Progress | null) => {
        this.progress.set(queryKey, progress);
        this.announce();
      };
      report(null);
      const askedAt = performance.now();
      const answer = await this.backend.ask({ question, args, signal, report });
      return { answer: answer as Answer<Q>, askedAt };
    };
    return { queryKey: [question, args] as readonly unknown[], queryFn };
  }

  private announce() {
    const running = this.client.getQueryCache().findAll({ fetchStatus: "fetching" });
    this.running.set(running.map(({ queryKey }) => this.progress.get(queryKey) ?? null));
  }
}
