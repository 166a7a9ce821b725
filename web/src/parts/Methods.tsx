import { useState } from "preact/hooks";
import { useQuery } from "../api/hooks";
import { useApp } from "../state/app";
import { Drawer } from "./Drawer";
import { Pending } from "./Status";

/** How a result was made: a report's own text, or else that of the cloud on screen. */
export function Methods({ text }: { text?: string }) {
  const { options, model } = useApp().view;
  const [open, setOpen] = useState(false);
  const query = useQuery("methods", open && !text ? { options, model } : null);
  const shown = text ?? query?.data;
  return (
    <>
      <button
        title="The command that makes this again, and a paragraph to cite"
        onClick={() => setOpen(true)}
      >
        Methods
      </button>
      {open && (
        <Drawer title="Methods" onClose={() => setOpen(false)}>
          {shown ? (
            <div class="scroll document" tabIndex={0}>
              {shown}
            </div>
          ) : (
            <Pending query={query} doing="Writing" />
          )}
        </Drawer>
      )}
    </>
  );
}
