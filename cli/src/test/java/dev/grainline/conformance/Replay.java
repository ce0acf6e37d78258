package dev.grainline.conformance;

import static dev.grainline.conformance.RandomFeed.START;
import static dev.grainline.conformance.Rows.row;

import dev.grainline.conformance.RandomFeed.Entity;
import dev.grainline.conformance.RandomFeed.Line;
import dev.grainline.conformance.RandomFeed.Values;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** What every shape of an entity history must hold, kept up to date change by change. */
final class Replay {
  final boolean tracksScore;
  final Map<Entity, Values> alive = new HashMap<>();
  final Map<Entity, Values> tracked = new HashMap<>();
  final Map<Entity, Values> original = new HashMap<>();
  final Map<Entity, String> since = new HashMap<>();
  final List<List<Object>> versions = new ArrayList<>();
  final List<List<Object>> changes = new ArrayList<>();
  final List<List<Object>> snapshots = new ArrayList<>();

  Replay(boolean tracksScore) {
    this.tracksScore = tracksScore;
  }

  private void apply(Entity key, Values now, String at) {
    Values was = tracked.get(key);
    boolean isChange =
        (was == null || now == null)
            ? (was != null || now != null)
            : (!Objects.equals(was.tier(), now.tier())
                || (tracksScore && !Objects.equals(was.score(), now.score())));
    if (isChange) {
      if (was != null) {
        versions.add(
            row(key.user(), key.from(), since.get(key), at, false, was.tier(), was.score()));
      }
      String type = now == null ? "delete" : was == null ? "insert" : "update";
      changes.add(
          row(
              key.user(),
              key.from(),
              at,
              at.substring(0, 10),
              type,
              now == null ? null : now.tier(),
              now == null ? null : now.score(),
              was == null ? null : was.tier()));
      tracked.compute(key, (unused, old) -> now);
      since.put(key, at);
    }
    alive.compute(key, (unused, old) -> now);
    original.computeIfAbsent(key, unused -> now);
  }

  void extract(List<Line> lines, LocalDate day) {
    if (lines.isEmpty()) {
      return;
    }
    Map<Entity, Values> extract = new HashMap<>();
    lines.stream()
        .filter(line -> line.at().equals(lines.get(lines.size() - 1).at()) && passesWhere(line))
        .forEach(line -> extract.put(line.key(), line.values()));
    Stream.concat(alive.keySet().stream(), extract.keySet().stream())
        .distinct()
        .toList()
        .forEach(key -> apply(key, extract.get(key), day.toString()));
  }

  void changes(List<Line> lines, Function<LocalDateTime, String> text) {
    Map<LocalDateTime, Map<Entity, Line>> byTime = new TreeMap<>();
    lines.forEach(
        line ->
            byTime
                .computeIfAbsent(
                    Collections.max(List.of(line.at(), START.atStartOfDay())),
                    unused -> new HashMap<>())
                .put(line.key(), line));
    byTime.forEach(
        (at, last) ->
            last.forEach(
                (key, line) ->
                    apply(
                        key,
                        line.isDelete() || !passesWhere(line) ? null : line.values(),
                        text.apply(at))));
  }

  private static boolean passesWhere(Line line) {
    return !Objects.equals(line.values().score(), 3);
  }
}
