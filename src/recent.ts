/** Sets a key of a map that holds only the most recent. */
export function setRecent<Key, Value>(map: Map<Key, Value>, key: Key, value: Value, most = 1000): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > most) map.delete(map.keys().next().value as Key);
}
