package dev.grainline.ingest.internal.file;

import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.ingest.internal.format.RecordReaders;
import dev.grainline.ingest.internal.manifest.Checksum;
import dev.grainline.ingest.internal.manifest.ManifestEntry;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares the files that are there with those that were imported. */
public final class FileChanges {
  private static final int MOST_NAMED = 10;

  /** A file to read, and the entry that it was imported with before, if any. */
  record Read(DataFile file, long id, Optional<ManifestEntry> before) {}

  private final Source source;
  private final RecordReaders reading;
  private final String declaration;
  private final List<Read> reads = new ArrayList<>();
  private final List<ManifestEntry> deleted = new ArrayList<>();
  private final List<ManifestEntry> noted = new ArrayList<>();
  private final List<ManifestEntry> untouched = new ArrayList<>();
  private final Map<String, String> hashes = new HashMap<>();
  private long lastId;

  /** Reads the contents only of files whose stamps changed, or that may be another one, moved. */
  public FileChanges(
      Source source,
      RecordReaders reading,
      String declaration,
      List<DataFile> files,
      List<ManifestEntry> entries,
      long lastId) {
    this.source = source;
    this.reading = reading;
    this.declaration = declaration;
    this.lastId = lastId;
    Map<String, ManifestEntry> missing = new TreeMap<>();
    for (ManifestEntry entry : entries) {
      if (entry.state() == ManifestEntry.State.DELETED) {
        deleted.add(entry);
      } else {
        missing.put(entry.name(), entry);
      }
    }
    for (DataFile file : files) {
      ManifestEntry entry = missing.get(file.name());
      if (entry == null || !entry.seen().stamp().equals(file.stamp())) {
        file.expect();
      }
    }
    List<DataFile> added = new ArrayList<>();
    for (DataFile file : files) {
      ManifestEntry entry = missing.remove(file.name());
      if (entry == null) {
        added.add(file);
      } else {
        compare(file, entry);
      }
    }
    Map<String, List<ManifestEntry>> gone =
        missing.values().stream()
            .collect(
                Collectors.groupingBy(
                    entry -> entry.seen().hash(),
                    HashMap::new,
                    Collectors.toCollection(ArrayList::new)));
    for (Read overwritten : List.copyOf(reads)) {
      if (overwritten
          .before()
          .filter(entry -> !gone.isEmpty() && !holdsSame(overwritten.file(), entry))
          .isPresent()) {
        takeMoved(overwritten.file(), gone).ifPresent(deleted::add);
      }
    }
    for (DataFile file : added) {
      takeMoved(file, gone)
          .ifPresentOrElse(
              entry -> compare(file, entry),
              () -> reads.add(new Read(file, ++this.lastId, Optional.empty())));
    }
    remove(
        gone.values().stream()
            .flatMap(List::stream)
            .sorted(Comparator.comparing(ManifestEntry::name))
            .toList());
    reads.sort(Comparator.comparing(read -> read.file().name()));
    reads.forEach(read -> read.file().expect());
  }

  private void compare(DataFile file, ManifestEntry entry) {
    boolean isMoved = !file.name().equals(entry.name());
    boolean isUnwritten =
        !isMoved && !file.stamp().isEmpty() && file.stamp().equals(entry.seen().stamp());
    boolean holdsName = entry.contents().rejected() > 0 || SourceKeys.isStamped(source);
    boolean isSame =
        !entry.isUnsure()
            && entry.declaration().equals(declaration)
            && (!isMoved || (!holdsName && fillsSame(file, entry)))
            && (isUnwritten || holdsSame(file, entry));
    if (!isSame) {
      reads.add(new Read(file, entry.id(), Optional.of(entry)));
      return;
    }
    ManifestEntry now =
        entry
            .with(ManifestEntry.Seen.of(file, entry.seen().hash()))
            .with(ManifestEntry.State.PRESENT);
    (now.equals(entry) ? untouched : noted).add(now);
  }

  /**
   * The entry of a file that has become this one. Extracts of two dates are often equal, so where
   * the path says something else of the rows, only an unchanged modification time shows a move.
   */
  private Optional<ManifestEntry> takeMoved(DataFile file, Map<String, List<ManifestEntry>> gone) {
    if (gone.isEmpty()) {
      return Optional.empty();
    }
    List<ManifestEntry> equal = gone.getOrDefault(hash(file, true), new ArrayList<>());
    return takeMoved(file, equal.isEmpty() ? gone.getOrDefault(hash(file, false), equal) : equal);
  }

  private Optional<ManifestEntry> takeMoved(DataFile file, List<ManifestEntry> equal) {
    Optional<ManifestEntry> moved =
        equal.stream()
            .filter(entry -> fillsSame(file, entry))
            .findFirst()
            .or(
                () ->
                    equal.stream()
                        .filter(entry -> entry.state() == ManifestEntry.State.PRESENT)
                        .filter(entry -> entry.seen().modified() == file.modified().toEpochMilli())
                        .findFirst());
    moved.ifPresent(equal::remove);
    return moved;
  }

  private boolean fillsSame(DataFile file, ManifestEntry entry) {
    return reading.pathValues(file.name()).equals(reading.pathValues(entry.name()));
  }

  private boolean holdsSame(DataFile file, ManifestEntry entry) {
    return hash(file, Checksum.isOne(entry.seen().hash())).equals(entry.seen().hash());
  }

  private String hash(DataFile file, boolean isChecksum) {
    return hashes.computeIfAbsent(
        isChecksum + file.name(), unused -> isChecksum ? Checksum.of(file) : file.hash());
  }

  private void remove(List<ManifestEntry> gone) {
    Optional<SourceKeys.OnRemoved> rule = source.settings().find(SourceKeys.ON_REMOVED);
    if (rule.isEmpty() && SourceKeys.time(source).isPresent() && !gone.isEmpty()) {
      String names =
          gone.stream().limit(MOST_NAMED).map(ManifestEntry::name).collect(joining(", "));
      throw GrainlineException.failed(
          source.settings().at(SourceKeys.PATH),
          "imported before, and now gone: "
              + names
              + (gone.size() > MOST_NAMED ? " and " + (gone.size() - MOST_NAMED) + " more" : ""),
          "put it back, or add on_removed: keep (its rows stay) or on_removed: delete (they go, with all that was built on them)");
    }
    for (ManifestEntry entry : gone) {
      if (rule.equals(Optional.of(SourceKeys.OnRemoved.KEEP))) {
        ManifestEntry kept = entry.with(ManifestEntry.State.KEPT).unsure(false);
        (kept.equals(entry) ? untouched : noted).add(kept);
      } else {
        deleted.add(entry);
      }
    }
  }

  List<Read> reads() {
    return reads;
  }

  /** The entries whose rows go. */
  List<ManifestEntry> deleted() {
    return deleted;
  }

  /** The entries that change while their rows stay, as they now are. */
  List<ManifestEntry> noted() {
    return noted;
  }

  /** All the entries whose rows stay, as they now are. */
  List<ManifestEntry> staying() {
    return Stream.concat(untouched.stream(), noted.stream()).toList();
  }

  /** The entries whose stored rows are replaced or go. */
  List<ManifestEntry> replaced() {
    return Stream.concat(reads.stream().flatMap(read -> read.before().stream()), deleted.stream())
        .toList();
  }
}
