package dev.grainline.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.eclipse.jgit.internal.storage.file.FileReftableStack;
import org.eclipse.jgit.internal.storage.reftable.LogCursor;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.RefDatabase;
import org.eclipse.jgit.lib.ReflogEntry;
import org.eclipse.jgit.lib.ReflogReader;
import org.eclipse.jgit.lib.Repository;

/**
 * The refs that one work tree sees. Some, such as {@code HEAD}, are its own, and for those JGit may
 * give the main work tree's.
 */
final class Refs {
  private static final Pattern OWN = Pattern.compile("[A-Z_]*HEAD|refs/(worktree|bisect)/.+");
  private static final Set<String> ALWAYS_FILES = Set.of("FETCH_HEAD", "MERGE_HEAD");
  private static final int TABLE_HEADER_BYTES = 24;
  private static final int LOG_BLOCK = 'g';

  /** Where a short name is looked for, in the order of gitrevisions(7). */
  private static final List<String> PLACES =
      List.of(
          "%s",
          "refs/%s", "refs/tags/%s", "refs/heads/%s", "refs/remotes/%s", "refs/remotes/%s/HEAD");

  /**
   * A ref that leads to an object.
   *
   * @param leaf the name that it ends at, which differs if it is symbolic
   */
  record Found(String name, String leaf, ObjectId id) {}

  private final Repository repository;
  private final File ownTables;

  Refs(Repository repository) {
    this.repository = repository;
    this.ownTables = new File(repository.getDirectory(), Constants.REFTABLE);
  }

  Optional<Found> find(String shortName) throws IOException {
    if (!Repository.isValidRefName("x/" + shortName)) {
      return Optional.empty();
    }
    for (String place : PLACES) {
      String name = place.formatted(shortName);
      Optional<Found> found = follow(name, name, 0);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** A ref's log, the latest entry first. */
  List<ReflogEntry> log(String name) throws IOException {
    requireReadableLogs(
        isInOwnTables(name)
            ? ownTables
            : new File(repository.getCommonDirectory(), Constants.REFTABLE));
    if (!isInOwnTables(name)) {
      ReflogReader reader = repository.getRefDatabase().getReflogReader(name);
      return reader == null ? List.of() : reader.getReverseEntries();
    }
    List<ReflogEntry> entries = new ArrayList<>();
    try (FileReftableStack stack = ownStack();
        LogCursor cursor = stack.getMergedReftable().seekLog(name)) {
      while (cursor.next() && cursor.getRefName().equals(name)) {
        entries.add(cursor.getReflogEntry());
      }
    }
    return entries;
  }

  private Optional<Found> follow(String name, String step, int depth) throws IOException {
    if (depth > RefDatabase.MAX_SYMBOLIC_REF_DEPTH || !Repository.isValidRefName("x/" + step)) {
      return Optional.empty();
    }
    if (OWN.matcher(step).matches() && !isInOwnTables(step)) {
      Path file = repository.getDirectory().toPath().resolve(step);
      String text = Files.isRegularFile(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
      if (text.startsWith("ref:")) {
        return follow(name, text.substring("ref:".length()).strip(), depth + 1);
      }
      return Optional.of(text.split("\\s", 2)[0])
          .filter(ObjectId::isId)
          .map(id -> new Found(name, step, ObjectId.fromString(id)));
    }
    Ref ref;
    if (isInOwnTables(step)) {
      try (FileReftableStack stack = ownStack()) {
        ref = stack.getMergedReftable().exactRef(step);
      }
    } else {
      ref = repository.exactRef(step);
    }
    if (ref != null && ref.isSymbolic()) {
      return follow(name, ref.getTarget().getName(), depth + 1);
    }
    return Optional.ofNullable(ref).map(Ref::getObjectId).map(id -> new Found(name, step, id));
  }

  /** JGit passes over a table that starts with logs, and would count the entries wrongly. */
  private static void requireReadableLogs(File tables) throws IOException {
    Path list = tables.toPath().resolve(Constants.TABLES_LIST);
    for (String name : Files.exists(list) ? Files.readAllLines(list) : List.<String>of()) {
      try (InputStream table = Files.newInputStream(list.resolveSibling(name))) {
        table.skipNBytes(TABLE_HEADER_BYTES);
        if (table.read() == LOG_BLOCK) {
          throw new IOException(
              "part of its reflog is in a reftable with no refs\n  give the id from git rev-parse");
        }
      }
    }
  }

  private boolean isInOwnTables(String name) {
    return OWN.matcher(name).matches() && !ALWAYS_FILES.contains(name) && ownTables.isDirectory();
  }

  private FileReftableStack ownStack() throws IOException {
    return new FileReftableStack(ownTables, null, repository::getConfig);
  }
}
