import { useMemo } from "preact/hooks";
import { ofModels, useLatest, useQuery } from "../api/hooks";
import type { Sample } from "../api/types";
import { Clusters } from "../panels/Clusters";
import { Density } from "../panels/Density";
import { Metadata } from "../panels/Metadata";
import { Relevance } from "../panels/Relevance";
import { Selection } from "../panels/Selection";
import { Trust } from "../panels/Trust";
import { WordMap } from "../panels/WordMap";
import { WordTable } from "../panels/WordTable";
import { Pending } from "../parts/Status";
import { Tabs } from "../parts/Tabs";
import { Term } from "../parts/Term";
import { SelectedTokens, StyleMenu, ToolPicker } from "../plot/Controls";
import { Legend } from "../plot/Legend";
import { firstPicture } from "../state/firstPicture";
import { selecting, useApp } from "../state/app";
import { Concordance } from "../tokens/Concordance";
import { TOKEN_STYLES, TokenPlot, useTokenChannels } from "../tokens/TokenPlot";
import { cloudVariables, metadataOf } from "../tokens/tokens";
import { ModelPicker } from "./Pickers";

/** Larger grids are compared only when asked for, since that takes seconds. */
const MOST_TOKENS_AHEAD = 1000;

/** One model's cloud, and everything that can be said about it. */
export function CloudPage({ sample }: { sample: Sample }) {
  const { corpus, view, update } = useApp();
  const query = useQuery("cloud", { options: view.options, model: view.model });
  const asked = useLatest(query);
  // While the lines are read for their senses, the count model's cloud stands in.
  const first = useQuery("cloud", asked || query?.failure ? null : firstPicture(corpus, view));
  const cloud = asked ?? (query?.failure ? undefined : first?.data);
  // The grid is filled in behind the first cloud.
  const ahead = sample.ids.length <= MOST_TOKENS_AHEAD || view.model !== "recommended";
  const grid = useQuery(
    "models",
    (asked || query?.failure) && ahead ? ofModels(view.options) : null,
  );
  const metadata = useMemo(() => metadataOf(sample), [sample]);
  const variables = useMemo(
    () => [...(cloud ? cloudVariables(cloud) : []), ...metadata],
    [cloud, metadata],
  );
  const channels = useTokenChannels(variables);
  const props = cloud && { sample, cloud };
  return (
    <main class="split">
      <section class="card">
        <div class="bar">
          <ModelPicker word={sample.name} models={grid?.data} />
          {grid?.failure && (
            <button title={grid.failure.message} onClick={() => grid.start()}>
              Compute the other models
            </button>
          )}
          <span class="grow" />
          <StyleMenu variables={variables} fields={TOKEN_STYLES} />
          <ToolPicker />
        </div>
        {cloud ? (
          <>
            <p class="aside">
              {!asked && "A first picture, by patterns of phrasing. "}
              Each dot is a <Term of="token" />; similar ones lie close together. This{" "}
              <Term of={cloud.name === "recommended" ? "recommended model" : "model"}>model</Term>{" "}
              {cloud.description.replace(/^U/, "u")} {asked && cloud.notes.join(" ")}
            </p>
            <TokenPlot sample={sample} cloud={cloud} variables={metadata} />
            <div class="bar foot">
              <Legend
                channels={channels}
                selection={view.selection}
                onSelect={(rows) => update(selecting(rows))}
              />
              <SelectedTokens />
            </div>
          </>
        ) : (
          <Pending query={query} doing="Drawing the cloud" />
        )}
      </section>
      {props && asked ? (
        <Tabs
          panels={{
            Clusters: <Clusters {...props} />,
            Lines: <Concordance {...props} full />,
            Explain: <Selection {...props} />,
            ...(!corpus?.imported && { Trust: <Trust {...props} /> }),
            Words: <WordTable {...props} />,
            "Word map": <WordMap {...props} />,
            Relevance: <Relevance {...props} />,
            Density: <Density {...props} />,
            Metadata: <Metadata {...props} />,
          }}
        />
      ) : (
        <section class="card side">
          {cloud ? (
            <Pending query={query} doing="Finding the senses" />
          ) : (
            <div class="notice">The clusters and their lines appear here with the cloud.</div>
          )}
        </section>
      )}
    </main>
  );
}
