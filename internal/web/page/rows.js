import { fromTemplate } from "./dom.js";

// Makes a table's rows those of items. A row lasts as long as its key, and stays
// in place, so that a refresh takes nobody's focus.
export function showRows(body, template, items, keyOf, fill) {
  const keys = new Set(items.map(keyOf));
  const kept = new Map();
  for (const row of [...body.rows]) {
    if (keys.has(row.dataset.key)) kept.set(row.dataset.key, row);
    else row.remove();
  }
  items.forEach((item, i) => {
    const row = kept.get(keyOf(item)) ?? fromTemplate(template);
    row.dataset.key = keyOf(item);
    fill(row, item);
    if (body.rows[i] !== row) body.insertBefore(row, body.rows[i] ?? null);
  });
}
