// What the browser remembers.

// A tab keeps its own copy, so that two tabs can walk different rules; a new tab starts from the latest.
const STORES = ["sessionStorage", "localStorage"];

export function recall(key, otherwise) {
  for (const store of STORES) {
    try {
      const kept = window[store].getItem(`rulesdsl ${key}`);
      if (kept) return { ...otherwise, ...JSON.parse(kept) };
    } catch {
      // Storage is off, or holds something else.
    }
  }
  return otherwise;
}

export function remember(key, value) {
  for (const store of STORES) {
    try {
      window[store].setItem(`rulesdsl ${key}`, JSON.stringify(value));
    } catch {
      // Storage is off or full. Games are on the server, so only a walk or unsaved edits would not survive a reload.
    }
  }
}
