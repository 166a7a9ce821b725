import type { ComponentChildren } from "preact";
import type { Cloud, Sample } from "../api/types";
import { useApp } from "../state/app";
import { cellsOf, SEPARATOR } from "./tokens";

const RIGHT_TO_LEFT =
  /^\P{L}*[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}\p{Script=Nko}]/u;

export const directionOf = (text: string) => (RIGHT_TO_LEFT.test(text) ? "rtl" : "ltr");

/** Where a model takes nearly every word, only so many of the weightiest are marked. */
const NOTABLE = 3;

interface Props {
  sample: Sample;
  row: number;
  /** Marks this model's context words. */
  cloud?: Cloud;
  /** Running text, in place of one line with the target in the middle. */
  wrapped?: boolean;
}

export function Line({ sample, row, cloud, wrapped }: Props) {
  const { rawLines } = useApp().view;
  const weights = new Map<number, number>();
  for (const cell of cloud && !rawLines ? cellsOf(cloud, row) : []) {
    weights.set(cloud!.marks.offsets[cell], cloud!.marks.weights[cell]);
  }
  const ranked = [...weights.values()].sort((a, b) => b - a);
  const least = cloud?.dense ? (ranked[NOTABLE - 1] ?? 0) : 0;

  const side = (text: string, sign: number) => {
    const pieces = text.split(SEPARATOR);
    const offset = (k: number) => (sign < 0 ? k - pieces.length : k + 1);
    // Plain words are joined: a node for each would take most of the time of a selection.
    const parts: ComponentChildren[] = [];
    let plain = "";
    pieces.forEach((piece, k) => {
      // Words that share a span, like "de" and "el" in "del", are all in the nearest one's piece.
      let weight = weights.get(offset(k));
      for (let far = k + sign; pieces[far] === ""; far += sign) weight ??= weights.get(offset(far));
      if (!piece || weight === undefined || weight < least) return (plain += piece);
      const [, before, word, after] = /^(\s*)(.*?)(\s*)$/s.exec(piece)!;
      parts.push(plain + before, <b>{word}</b>, cloud!.weighted && <sup>{weight.toFixed(2)}</sup>);
      plain = after;
    });
    return [...parts, plain];
  };
  const direction = directionOf(sample.target[row] + sample.right[row] + sample.left[row]);
  return (
    <span class={wrapped ? "line" : "line kwic"} dir={direction} lang={sample.language}>
      <span class="before">
        <span>{side(sample.left[row], -1)}</span>
      </span>
      <mark>{sample.target[row]}</mark>
      <span class="after">
        <span>{side(sample.right[row], 1)}</span>
      </span>
    </span>
  );
}

/** A line that marks its token on the plots, and opens its document when clicked. */
export function LineButton({ children, ...props }: Props & { children?: ComponentChildren }) {
  const { update, hoveredToken } = useApp();
  const [enter, leave] = [() => hoveredToken.set(props.row), () => hoveredToken.set(null)];
  return (
    <button
      class="line-button"
      title={`${props.sample.ids[props.row]}: click to read it in its document`}
      onPointerEnter={enter}
      onFocus={enter}
      onPointerLeave={leave}
      onBlur={leave}
      onClick={() => update({ reading: props.row })}
    >
      {children ?? <Line {...props} />}
    </button>
  );
}
