// Prints what Chrome DevTools makes of a trace, as JSON: `spans` has the call trees as
// [tid, depth, name, begin in ns, end in ns], parents first, and `arrows` has [tid, ns, tid, ns].
import fs from 'node:fs';
import {polyfillDOMRect} from '@paulirish/trace_engine/analyze-trace.mjs';
import {TraceModel} from '@paulirish/trace_engine';

function* walk(nodes, depth) {
  for (const {entry, children} of nodes) {
    const [begin, end] = [entry.ts, entry.ts + entry.dur].map(us => Math.round(us * 1000));
    if (['X', 'B'].includes(entry.ph))
      yield [entry.tid, depth, entry.name, begin, end];
    yield* walk(children, depth + 1);
  }
}

polyfillDOMRect();
const model = TraceModel.Model.createWithAllHandlers();
await model.parse(JSON.parse(fs.readFileSync(process.argv[2], 'utf8')).traceEvents);
const spans = [...model.parsedTrace().data.Renderer.processes.values()]
  .flatMap(({threads}) => [...threads.values()])
  .flatMap(({tree}) => [...walk(tree?.roots ?? [], 0)]);
const arrows = model.parsedTrace().data.Flows.flows
  .map(ends => ends.flatMap(({tid, ts}) => [tid, Math.round(ts * 1000)]));
console.log(JSON.stringify({spans, arrows}));
