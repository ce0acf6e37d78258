package dev.grainline.run.internal.export;

import java.util.HashSet;
import java.util.Set;

/**
 * The rows that a place is known to lack, because an erasure withdrew them before they were first
 * sent. It is not told to delete them, which would give it an erased key that it never had. This is
 * known only within one delivery, and of so many rows; any other deletion is sent.
 */
final class AbsentRows {
  private static final int MOST = 100_000;

  private record Name(String model, String key) {}

  private final Set<Name> rows = new HashSet<>();

  void add(String model, String key) {
    if (rows.size() < MOST) {
      rows.add(new Name(model, key));
    }
  }

  void remove(String model, String key) {
    if (!rows.isEmpty()) {
      rows.remove(new Name(model, key));
    }
  }

  boolean has(String model, String key) {
    return rows.contains(new Name(model, key));
  }

  void clear() {
    rows.clear();
  }
}
