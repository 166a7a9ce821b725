import { useLatest, useQuery } from "../api/hooks";
import type { Sample } from "../api/types";
import { modelTitle } from "../format";
import { Text } from "../parts/Form";
import { Pending } from "../parts/Status";
import { Tabs } from "../parts/Tabs";
import { Term } from "../parts/Term";
import { SelectedTokens, ToolPicker } from "../plot/Controls";
import { Labeller } from "../senses/Labeller";
import { useLabelling, USUAL_SET } from "../senses/labelling";
import { Agreement, BestModels, Files, Inventory } from "../senses/Results";
import { SensePlot } from "../senses/SensePlot";
import { useApp } from "../state/app";

export function SensesPage({ sample }: { sample: Sample }) {
  const { view } = useApp();
  const query = useQuery("cloud", { options: view.options, model: view.model });
  const cloud = useLatest(query);
  const own = useLabelling();
  const { labels } = own;
  if (!cloud || !labels) {
    return (
      <main class="card whole">
        <Pending query={cloud ? own.query : query} doing="Reading your labels" />
      </main>
    );
  }
  const props = { sample, cloud, labelling: { ...own, labels } };
  const stale = labels.stale[0].values.length;
  return (
    <main class="split">
      <section class="card">
        <div class="bar">
          <Text name="set" label="Set of labels" usual={USUAL_SET} size={10} />
          <span class="aside grow">{modelTitle(cloud.name)}</span>
          <ToolPicker />
        </div>
        <p class="aside">
          Lasso some dots and name their <Term of="sense" />, or answer line by line. Squares are
          your labels; with two senses, the dots get <Term of="suggestion">suggestions</Term>.
          {stale > 0 && ` The text of ${stale} of your labels has changed: see Files.`}
        </p>
        {own.problem && <p role="alert">{own.problem}</p>}
        <SensePlot {...{ sample, cloud, labels }} />
        <div class="bar foot">
          <span class="grow" />
          <SelectedTokens />
        </div>
      </section>
      <Tabs
        key={own.asked.labels}
        panels={{
          Label: <Labeller {...props} />,
          Inventory: <Inventory {...props} />,
          "Best models": <BestModels {...props} />,
          Agreement: <Agreement {...props} />,
          Files: <Files {...props} />,
        }}
      />
    </main>
  );
}
