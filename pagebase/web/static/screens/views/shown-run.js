// Which rows a view's panel shows. They always belong to the inputs and the query on the screen.
import { api, viewPath } from "../../core/api.js";
import { useState } from "../../core/preact.js";
import { announce, useAction, useRequest, useRevision } from "../../core/requests.js";
import { mayEdit } from "../../core/session.js";
import { time } from "../../core/words.js";
import { runsWith } from "./history.js";

/**
 * They are those of the `picked` run; or of a run that was just started here; or of the last run with
 * these inputs, unless the view has changed since, in which case it runs again unrecorded.
 * @param {{ view: Api.View, runs: Api.Recorded[], given: Api.Inputs, draft?: string, picked?: Api.Recorded }} on
 */
export function useShownRun({ view, runs, given, draft, picked }) {
  const path = viewPath(view.name);
  const subject = JSON.stringify([given, draft, view.saved]);
  const [started, setStarted] = useState({ subject: "", isRecorded: false, count: 0 });
  const recorder = useAction(async (signal, /** @type {string[]} */ accept) => {
    /** @type {Api.Run} */
    const answer = await api
      .post(`${path}/run`, { ...given, accept: accept.length > 0 && accept }, { signal })
      .finally(() => announce("views"));
    return answer;
  });

  const last = runsWith(given, runs).at(-1);
  const number = recorder.data?.run.number ?? Infinity;
  const isOvertaken = last && (last.run > number || (last.run === number && !last.is_current));
  const isStarted = !picked && started.subject === subject;
  const isFresh = isStarted && started.isRecorded && !isOvertaken;
  const isTried = isStarted && !started.isRecorded;
  const isOutdated = !(picked || isFresh || isTried) && last?.is_current === false;
  const query = isTried ? draft : undefined;
  const trial = useRequest(
    (isTried || isOutdated) &&
      ((signal) => api.post(`${path}/run`, { ...given, query, record: false }, { signal })),
    [given, query, view.saved, started.count],
    useRevision("views"),
  );
  const recorded = picked ?? (isFresh || isTried || isOutdated ? undefined : last);
  const stored = useRequest(
    recorded?.has_rows && ((signal) => api.get(`${path}/runs/${recorded.run}`, { signal })),
    [recorded?.run, recorded?.time],
  );

  /** @type {Api.Run | undefined} */
  const answer = isFresh ? recorder.data : trial.data;
  const notes = [
    isOutdated &&
      `Run ${last.run} is from before the last revision or corrections. These rows are as the view gives them now.`,
    picked?.is_current === false && "These rows are from before the last revision or corrections.",
    draft !== undefined &&
      (isTried
        ? "These rows are of the query that is not saved."
        : "The query has changes that are not saved."),
  ];
  return {
    /** @type {Api.Table | undefined} */
    table: answer ?? stored.data,
    outcome: answer?.run ?? recorded,
    recorded,
    stored,
    error: isFresh ? recorder.error : trial.error,
    warnings: [...notes.filter((it) => typeof it === "string"), ...(answer?.run.warnings ?? [])],
    caption: recorded
      ? `run ${recorded.run}, ${time(recorded.time)}`
      : answer?.run.number
        ? `run ${answer.run.number}, just now`
        : "not recorded",
    isBusy: recorder.isBusy || (isTried && trial.isLoading),
    isRunning: isFresh ? recorder.isBusy : trial.isLoading,
    /** `accept` has the problems that the user has seen. No others are accepted. @param {string[]} accept */
    run(accept = []) {
      if (recorder.isBusy) return;
      const isRecorded = mayEdit() && draft === undefined;
      setStarted({ subject, isRecorded, count: started.count + 1 });
      if (isRecorded) recorder.run(accept);
    },
    cancel() {
      recorder.cancel();
      setStarted({ ...started, subject: "" });
    },
  };
}
