package dev.grainline.ingest.internal.draft;

import dev.grainline.ingest.internal.file.DataFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Tells the files of one table, whose columns may drift, from those of several. */
final class RelatedFiles {
  private static final int MOST_NAMED = 5;

  private record Group(
      DataFile first, List<String> header, Set<String> stems, Set<String> columns) {}

  private final List<Group> groups = new ArrayList<>();

  void add(DataFile file, List<String> header) {
    if (header.isEmpty()) {
      return;
    }
    String stem = file.name().substring(file.name().lastIndexOf('/') + 1).replaceAll("\\d+", "0");
    Group own = new Group(file, header, new HashSet<>(Set.of(stem)), new HashSet<>(header));
    List<Group> kin = groups.stream().filter(group -> areRelated(group, own)).toList();
    if (kin.isEmpty()) {
      groups.add(own);
      return;
    }
    Group into = kin.get(0);
    for (Group other : kin.subList(1, kin.size())) {
      groups.remove(other);
      join(into, other);
    }
    join(into, own);
  }

  private static void join(Group into, Group other) {
    into.stems().addAll(other.stems());
    into.columns().addAll(other.columns());
  }

  /** They share most columns; or any, if their names differ only in numbers. */
  private static boolean areRelated(Group group, Group file) {
    long shared = file.columns().stream().filter(group.columns()::contains).count();
    return shared * 2 > Math.min(group.columns().size(), file.columns().size())
        || (shared > 0 && group.stems().containsAll(file.stems()));
  }

  void requireOneTable() {
    if (groups.size() > 1) {
      DataFile other = groups.get(1).first();
      throw other.failure(
          0,
          "its columns (%s) are not those of %s (%s)"
              .formatted(shown(groups.get(1)), groups.get(0).first().name(), shown(groups.get(0))),
          "a source is one table: add each by its own file or pattern. If these are one, add one"
              + " file, then widen its path and list the other headers as aliases");
    }
  }

  private static String shown(Group group) {
    List<String> names = group.header();
    return String.join(", ", names.subList(0, Math.min(names.size(), MOST_NAMED)))
        + (names.size() > MOST_NAMED ? ", ..." : "");
  }
}
