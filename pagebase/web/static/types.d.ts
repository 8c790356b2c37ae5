// What the HTTP API sends, as far as the screens read it. /api/openapi.json explains each field.
declare namespace Api {
  type Session = {
    name: string | null;
    role: string;
    database: string;
    formats: string[];
    sign_out_key: string | null;
  };
  type Failure = {
    error: string;
    field?: string;
    code?: string;
    line?: number;
    column?: number;
    line_text?: string;
    page?: string;
  };

  type Collection = { name: string; pages: number };
  type Listing = { count: number; pages: { version: number; url: string; title: string; snippet: string }[] };
  type Version = { version: number; fetched: string; kind: string };
  type Page = { version: number; url: string; collection: string; kind: string; versions: Version[] };
  type Node = {
    parent: number | null;
    name?: string;
    position?: number;
    attributes?: Record<string, string>;
    text?: string;
  };
  type Look = {
    elements: Record<number, Record<string, string>>;
    stored: number;
    fetchable: number;
    lacks_style_sheets: boolean;
  };
  type Kind = {
    number: number;
    pages: number;
    pattern: string;
    title: string;
    example: number | null;
    columns: string[];
    query: string;
    extract: string | null;
    extract_query: string | null;
  };
  type Kinds = { count: number; kinds: Kind[] };
  type Change = { change: "added" | "removed" | "same" | "gap" | "heading"; text: string };
  type Names = { functions: string[]; elements: string[]; attributes: string[]; classes: string[] };

  type Load = {
    id: number;
    kind: string;
    source: string;
    collection: string;
    started: string;
    state: "running" | "finished" | "stopped" | "failed";
    done: number;
    total: number | null;
    report: Report | null;
    error: string | null;
  };
  type Report = {
    added: number;
    changed: number;
    unchanged: number;
    older: number;
    link_pages: number;
    removed: number;
    broken: number;
    failed: number;
    skipped: Record<string, number>;
    resumed: boolean;
    failures: string[];
    changed_pages: { url: string; version: number }[];
    removed_urls: string[];
    broken_urls: string[];
    warnings: string[];
    guessed_encodings: Record<string, string>;
    assets: {
      added: number;
      changed: number;
      unchanged: number;
      broken: number;
      skipped: Record<string, number>;
    };
    note: string | null;
  };

  type Inputs = { variables: Record<string, string>; collection: string | null };
  type Row = { cells: (string | null)[]; page: number | null; is_cut: boolean };
  type Table = {
    id: string;
    count: number;
    columns: string[];
    holds_records: boolean;
    rows: Row[];
    is_traceable: boolean;
    plan: string;
    hint: string | null;
  };

  type Rule = {
    query: string;
    locator: string;
    pages: number;
    matched: number;
    coverage: Record<string, number>;
    confidence: Record<string, number>;
    reads: Record<string, string>;
    types: Record<string, string>;
    unlearned: Record<string, string>;
    warnings: string[];
    suggestions: { url: string; page: number; reason: string }[];
  };
  type Place = { field: string; path: string };
  type Learned = { rule: Rule; preview: Table };
  type Region = { number: number; count: number; sample: string; path: string };
  type Found = { query: string; region: number; regions: Region[]; preview: Table };

  type Summary = {
    name: string;
    description: string;
    key: string[];
    parameters: string[];
    reads: string[];
    last_run: string | null;
    status: string | null;
    rows: number | null;
    is_current: boolean | null;
  };
  type View = {
    name: string;
    language: string;
    query: string;
    key: string[];
    checks: string[];
    description: string;
    revision: number;
    saved: string;
  };
  type Outcome = { number: number | null; status: string; problems: string[]; warnings: string[] };
  type Run = Table & { run: Outcome };
  type Recorded = Inputs & {
    run: number;
    time: string;
    status: string;
    rows: number;
    fill: Record<string, number>;
    problems: string[];
    revision: number;
    has_rows: boolean;
    is_current: boolean;
  };
  type Diff = Table & {
    compared: { old: number; new: number; added: number; removed: number; changed: number };
  };
  type Key = Record<string, string>;
  type Correction = {
    key: Key;
    hidden: boolean;
    values: Record<string, unknown>;
    texts: Record<string, string | null>;
    replaced_texts: Record<string, string | null>;
    time: string;
  };
  type Proposal = { query: string; based_on: string; recovered: Record<string, number>; new_pages: number };
  type Moment = {
    run: number;
    change: string;
    cells: Record<string, string | null>;
    numbers: Record<string, number>;
  };
  type Pair = { left: string; right: string; score: number; matched: boolean; [column: string]: unknown };
  type Decision = { left: string; right: string; decision: string };
  type Timing = { every: string | null; cron: string | null; timezone: string | null };
  type ScheduleSettings = Timing & {
    urls: string[];
    collection: string;
    max_pages: number;
    depth: number | null;
    delay: number;
    follow: string[];
    keep: string | null;
    allow_host: string[];
    new_only: boolean;
    assets: boolean;
    variables: Record<string, string>;
    run_on: string | null;
    notify_on: string[];
  };
  type Schedule = {
    timing: Timing;
    next_run: string;
    last_run: string | null;
    status: string | null;
    pages: number;
    notifies: string | null;
    settings: ScheduleSettings | null;
    notes: string[];
  };
}

type Children = import("preact").ComponentChildren;
type Tags = import("preact").JSX.IntrinsicElements;
type ScreenProps = { parameters: Record<string, string | undefined> };

/** Preact's `h`, with each tag's and each component's properties checked. */
interface CreateElement {
  <K extends keyof Tags>(
    tag: K,
    props: (Tags[K] & { [data: `data-${string}`]: unknown }) | null,
    ...children: Children[]
  ): import("preact").VNode;
  <P>(
    component: (props: P) => Children,
    props: NoInfer<P> & { key?: unknown },
    ...children: Children[]
  ): import("preact").VNode;
}

declare const CodeMirror: typeof import("codemirror");
