package dev.grainline.ingest.internal.file;

import static java.util.Objects.requireNonNull;

import dev.grainline.engine.Row;
import dev.grainline.ingest.Refreshed;
import dev.grainline.ingest.internal.bulk.BulkLoader;
import dev.grainline.ingest.internal.manifest.ManifestEntry;
import dev.grainline.sql.Column;
import dev.grainline.time.Interval;
import java.time.LocalDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows of the files that an import reads, one file after another, counted as they pass. */
final class ImportedRows implements Iterator<Row>, AutoCloseable {
  private static final int MOST_WARNINGS = 10;

  private final Deque<ManifestEntry> files = new ArrayDeque<>();
  private final BiConsumer<ManifestEntry, String> confirm;
  private final Function<ManifestEntry, RowReader> open;
  private final ChangedBuckets balance;
  private final LocalDateTime start;
  private final Map<Long, ManifestEntry> finished = new LinkedHashMap<>();
  private final List<String> warnings = new ArrayList<>();
  private @Nullable ManifestEntry file;
  private @Nullable RowReader reader;
  private @Nullable Row next;
  private @Nullable LocalDateTime earliest;
  private @Nullable LocalDateTime latest;
  private long rejectedInFile;
  private long good;
  private long early;

  /** {@code confirm} is told of each file, and its hash, as soon as it is read. */
  ImportedRows(
      Function<ManifestEntry, RowReader> open,
      BiConsumer<ManifestEntry, String> confirm,
      ChangedBuckets balance,
      LocalDateTime start) {
    this.confirm = confirm;
    this.open = open;
    this.balance = balance;
    this.start = start;
  }

  /** Adds a file to be read. Its entry still lacks its hash, counts and times. */
  void add(ManifestEntry entry) {
    files.add(entry);
  }

  /** Adds a file whose rows the engine has read, when those of all earlier files have passed. */
  void addLoaded(ManifestEntry entry, BulkLoader.Loaded loaded) {
    finish(entry, loaded.hash(), loaded.warnings());
  }

  /** Counts the rows of one hour or day of such a file. */
  void countLoaded(
      long id,
      long rows,
      long beforeStart,
      Optional<LocalDateTime> first,
      Optional<LocalDateTime> last) {
    balance.add(first.orElse(null), rows);
    good += rows;
    early += beforeStart;
    ManifestEntry entry = requireNonNull(finished.get(id));
    ManifestEntry.Contents known = entry.contents();
    finished.put(
        id,
        entry.with(
            new ManifestEntry.Contents(
                known.columns(),
                0,
                first.map(time -> Interval.earlier(time, known.earliest().orElse(time))),
                last.map(time -> Interval.later(time, known.latest().orElse(time))))));
  }

  @Override
  public boolean hasNext() {
    while (next == null && (reader != null || !files.isEmpty())) {
      if (reader == null) {
        file = files.remove();
        reader = open.apply(file);
      }
      next = reader.next();
      if (next == null) {
        finish(requireNonNull(file), reader.hash(), reader.warnings());
      } else {
        count(next, reader.isRejected(next));
      }
    }
    return next != null;
  }

  @Override
  public Row next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    Row row = requireNonNull(next);
    next = null;
    return row;
  }

  private void count(Row row, boolean isRejected) {
    LocalDateTime time = balance.add(row, isRejected);
    if (isRejected) {
      rejectedInFile++;
      return;
    }
    good++;
    if (time != null) {
      earliest = earliest == null ? time : Interval.earlier(earliest, time);
      latest = latest == null ? time : Interval.later(latest, time);
      early += time.isBefore(start) ? 1 : 0;
    }
  }

  private void finish(ManifestEntry entry, String hash, List<String> oddities) {
    confirm.accept(entry, hash);
    ManifestEntry.Seen seen = entry.seen();
    finished.put(
        entry.id(),
        entry
            .with(new ManifestEntry.Seen(seen.name(), seen.stamp(), seen.modified(), hash))
            .with(
                new ManifestEntry.Contents(
                    entry.contents().columns(),
                    rejectedInFile,
                    Optional.ofNullable(earliest),
                    Optional.ofNullable(latest))));
    warnings.addAll(oddities);
    earliest = null;
    latest = null;
    rejectedInFile = 0;
    close();
  }

  /** The entries of the files that have been read. */
  List<ManifestEntry> finished() {
    return List.copyOf(finished.values());
  }

  Refreshed summary(String rejects) {
    List<String> notes = new ArrayList<>();
    if (early > 0) {
      notes.add(
          rows(early)
              + " before start ("
              + start.toLocalDate()
              + "), and left out except as opening state");
    }
    List<String> said =
        new ArrayList<>(warnings.subList(0, Math.min(warnings.size(), MOST_WARNINGS)));
    if (warnings.size() > MOST_WARNINGS) {
      said.add("and " + (warnings.size() - MOST_WARNINGS) + " more warnings about its files");
    }
    List<String> hidden =
        finished.values().stream()
            .flatMap(entry -> entry.contents().columns().stream())
            .map(Column::name)
            .filter(name -> name.startsWith("__"))
            .distinct()
            .limit(MOST_WARNINGS)
            .toList();
    if (!hidden.isEmpty()) {
      said.add(
          "only view and table models pass on columns that start with two underscores: "
              + String.join(", ", hidden)
              + "; to keep one, declare it under another name, with this one in its aliases");
    }
    long rejected =
        finished.values().stream().mapToLong(entry -> entry.contents().rejected()).sum();
    if (rejected > 0) {
      said.add(rows(rejected) + " quarantined in " + rejects);
    }
    return new Refreshed(finished.size(), good, notes, said);
  }

  private static String rows(long count) {
    return count + (count == 1 ? " row is" : " rows are");
  }

  @Override
  public void close() {
    if (reader != null) {
      reader.close();
      reader = null;
    }
  }
}
