package dev.grainline.sql.internal.bind;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Columns in order, which can be found by name in any case. */
final class Entries {
  private static final int MOST_SEARCHED = 24;

  private final List<Entry> all = new ArrayList<>();
  private final List<Entry> rests = new ArrayList<>();
  private final Map<String, List<Entry>> index = new HashMap<>();
  private int indexed;
  private boolean hasNameless;

  Entries() {}

  Entries(List<Entry> entries) {
    addAll(entries);
  }

  static Entries of(List<Slot> slots, String relation) {
    Entries entries = new Entries();
    for (Slot slot : slots) {
      entries.add(Entry.of(slot, relation));
    }
    return entries;
  }

  static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  void add(Entry entry) {
    all.add(entry);
    if (entry.isRest()) {
      rests.add(entry);
    } else if (entry.name() == null) {
      hasNameless = true;
    }
  }

  void addAll(List<Entry> entries) {
    for (Entry entry : entries) {
      add(entry);
    }
  }

  List<Entry> all() {
    return all;
  }

  List<Entry> rests() {
    return rests;
  }

  boolean hasNameless() {
    return hasNameless;
  }

  List<Entry> named(String name) {
    if (all.size() > MOST_SEARCHED) {
      for (; indexed < all.size(); indexed++) {
        Entry entry = all.get(indexed);
        if (entry.name() != null) {
          index.computeIfAbsent(key(entry.name()), unused -> new ArrayList<>(1)).add(entry);
        }
      }
      return index.getOrDefault(key(name), List.of());
    }
    List<Entry> found = new ArrayList<>(1);
    for (int i = 0; i < all.size(); i++) {
      if (name.equalsIgnoreCase(all.get(i).name())) {
        found.add(all.get(i));
      }
    }
    return found;
  }

  List<String> names() {
    return all.stream().map(Entry::name).filter(Objects::nonNull).distinct().toList();
  }

  List<Scalar> values() {
    List<Scalar> values = new ArrayList<>(all.size());
    for (Entry entry : all) {
      values.add(entry.value());
    }
    return values;
  }
}
