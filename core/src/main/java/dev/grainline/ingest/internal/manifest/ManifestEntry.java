package dev.grainline.ingest.internal.manifest;

import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.sql.Column;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/**
 * What the manifest knows of one file, or with the id {@link #SOURCE}, of the source as a whole.
 *
 * @param id marks the file's rows in the import table; it stays when the file moves
 * @param isUnsure whether a write began that may not have finished
 * @param declaration a digest of the keys that it was read with
 * @param seen the file as it was last seen
 * @param contents what it held
 */
public record ManifestEntry(
    long id, State state, boolean isUnsure, String declaration, Seen seen, Contents contents) {
  static final long SOURCE = 0;

  /** Whether the file, and its rows, are there. */
  public enum State {
    PRESENT,
    KEPT,
    DELETED
  }

  /** The name, stamp and time of a {@link DataFile}, and its hash. */
  public record Seen(String name, String stamp, long modified, String hash) {
    public static Seen of(DataFile file, String hash) {
      return new Seen(file.name(), file.stamp(), file.modified().toEpochMilli(), hash);
    }
  }

  /**
   * A summary of rows.
   *
   * @param columns each with the type that it has when none is declared
   * @param earliest the first wall-clock time of a row that was not rejected
   */
  public record Contents(
      List<Column> columns,
      long rejected,
      Optional<LocalDateTime> earliest,
      Optional<LocalDateTime> latest) {
    public static final Contents NONE =
        new Contents(List.of(), 0, Optional.empty(), Optional.empty());

    public Contents with(List<Column> others) {
      return new Contents(others, rejected, earliest, latest);
    }
  }

  /**
   * The entry of a source as a whole.
   *
   * @param placement what decides where in time its rows are
   */
  public static ManifestEntry source(String declaration, String placement, Contents contents) {
    return new ManifestEntry(
        SOURCE, State.PRESENT, false, declaration, new Seen("", placement, 0, ""), contents);
  }

  public String placement() {
    return seen.stamp();
  }

  public String name() {
    return seen.name();
  }

  public ManifestEntry with(State other) {
    return new ManifestEntry(id, other, isUnsure, declaration, seen, contents);
  }

  public ManifestEntry with(Seen other) {
    return new ManifestEntry(id, state, isUnsure, declaration, other, contents);
  }

  public ManifestEntry with(Contents other) {
    return new ManifestEntry(id, state, isUnsure, declaration, seen, other);
  }

  public ManifestEntry unsure(boolean unsure) {
    return new ManifestEntry(id, state, unsure, declaration, seen, contents);
  }
}
