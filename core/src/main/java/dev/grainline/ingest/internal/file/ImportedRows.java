package dev.grainline.ingest.internal.file;

import static java.util.Objects.requireNonNull;

import dev.grainline.engine.Row;
import dev.grainline.ingest.Refreshed;
import dev.grainline.ingest.internal.manifest.ManifestEntry;
import dev.grainline.sql.Column;
import dev.grainline.time.Interval;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows of the files that an import reads, one file after another, counted as they pass. */
final class ImportedRows implements Iterator<Row>, AutoCloseable {
  private static final int MOST_WARNINGS = 10;

  private final Iterator<ManifestEntry> files;
  private final Function<ManifestEntry, RowReader> open;
  private final ChangedBuckets balance;
  private final LocalDateTime start;
  private final List<ManifestEntry> finished = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private @Nullable ManifestEntry file;
  private @Nullable RowReader reader;
  private @Nullable Row next;
  private @Nullable LocalDateTime earliest;
  private @Nullable LocalDateTime latest;
  private long rejectedInFile;
  private long good;
  private long early;

  /** Takes the files' entries, which still lack their hashes, counts and times. */
  ImportedRows(
      List<ManifestEntry> files,
      Function<ManifestEntry, RowReader> open,
      ChangedBuckets balance,
      LocalDateTime start) {
    this.files = files.iterator();
    this.open = open;
    this.balance = balance;
    this.start = start;
  }

  @Override
  public boolean hasNext() {
    while (next == null && (reader != null || files.hasNext())) {
      if (reader == null) {
        file = files.next();
        reader = open.apply(file);
      }
      next = reader.next();
      if (next == null) {
        finish(requireNonNull(file), reader);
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

  private void finish(ManifestEntry entry, RowReader done) {
    ManifestEntry.Seen seen = entry.seen();
    finished.add(
        entry
            .with(new ManifestEntry.Seen(seen.name(), seen.stamp(), seen.modified(), done.hash()))
            .with(
                new ManifestEntry.Contents(
                    entry.contents().columns(),
                    rejectedInFile,
                    Optional.ofNullable(earliest),
                    Optional.ofNullable(latest))));
    warnings.addAll(done.warnings());
    earliest = null;
    latest = null;
    rejectedInFile = 0;
    close();
  }

  /** The entries of the files that have been read. */
  List<ManifestEntry> finished() {
    return finished;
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
        finished.stream()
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
    long rejected = finished.stream().mapToLong(entry -> entry.contents().rejected()).sum();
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
