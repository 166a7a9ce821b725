import { useEffect, useState } from "preact/hooks";

/** The colours that plots need. Those of the rest of the page are in styles/base.css. */
export interface Theme {
  name: "light" | "dark";
  paper: string;
  ink: string;
  faint: string;
  rule: string;
  missing: string;
  /** Okabe and Ito's eight, then two of Paul Tol's. */
  categories: string[];
  /** Viridis, from low to high, without the end that is lost against the paper. */
  ramp: string[];
}

const OKABE_ITO = ["#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#F0E442"];

const LIGHT: Theme = {
  name: "light",
  paper: "#ffffff",
  ink: "#1d232b",
  faint: "#5f6975",
  rule: "#dde1e6",
  missing: "#a9afb7",
  categories: ["#0072B2", ...OKABE_ITO, "#000000", "#882255", "#999933"],
  ramp: ["#bddf26", "#6ece58", "#2fb47c", "#21918c", "#2f6c8e", "#414487", "#440154"],
};

const DARK: Theme = {
  name: "dark",
  paper: "#191d23",
  ink: "#e6e9ed",
  faint: "#9ba5b1",
  rule: "#323943",
  missing: "#6d7580",
  categories: ["#1b8ad0", ...OKABE_ITO, "#ffffff", "#AA4499", "#999933"],
  ramp: ["#4a4d9c", "#33749a", "#21918c", "#2fb47c", "#6ece58", "#bddf26", "#fde725"],
};

const STORED = "firth-theme";

/** Storage is refused to some pages, such as a sandboxed notebook's; the choice is then not kept. */
function storage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

export function useTheme(): [Theme, () => void] {
  const [system] = useState(() => matchMedia("(prefers-color-scheme: dark)"));
  const [systemDark, setSystemDark] = useState(system.matches);
  const [chosen, setChosen] = useState(() => storage()?.getItem(STORED));
  useEffect(() => {
    const follow = () => setSystemDark(system.matches);
    system.addEventListener("change", follow);
    return () => system.removeEventListener("change", follow);
  }, [system]);
  const dark = chosen ? chosen === "dark" : systemDark;
  const toggle = () => {
    storage()?.setItem(STORED, dark ? "light" : "dark");
    setChosen(dark ? "light" : "dark");
  };
  return [dark ? DARK : LIGHT, toggle];
}
