package dev.grainline.run.internal.export;

import static java.util.Objects.requireNonNull;

import dev.grainline.project.Project;
import dev.grainline.spi.FileStore;
import dev.grainline.spi.Sink;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Delivers each body as one file, in a folder or in a store. A name starts with a number above all
 * that are there, so that files sort in the order in which they appeared, whatever their models.
 */
final class BodyFiles implements Sink.Channel {
  private static final int DIGITS = 15;
  private static final Pattern NAME = Pattern.compile("\\d{" + DIGITS + "}_.+\\.jsonl");
  private static final String DRAFT = ".draft";

  /** Threads that finish a file in one folder take turns. */
  private static final Map<String, Object> TURNS = new ConcurrentHashMap<>();

  /** A local folder, or else the address of one in the store. */
  private final String folder;

  private final Optional<FileStore.Client> store;

  /** It has the same name for each body of a producer, so what a killed run left is replaced. */
  private final Path draft;

  private @Nullable Writer writer;
  private String ending = "";
  private long number;

  /** Writes to a local folder. */
  BodyFiles(Path folder, String producer) {
    this.folder = folder.normalize().toString();
    this.store = Optional.empty();
    this.draft = folder.resolve("." + producer + DRAFT);
  }

  /** Writes to a store, by way of a local folder. */
  BodyFiles(FileStore.Client store, String folder, Path drafts, String producer) {
    this.folder = folder + "/";
    this.store = Optional.of(store);
    this.draft = drafts.resolve("." + producer + DRAFT);
  }

  /** Where a file is written before it goes to a store. */
  static Path uploads(Project project) {
    return project.workDirectory().resolve("exports");
  }

  /** The bodies in a local folder, in order. */
  static List<Path> delivered(Path folder) throws IOException {
    return list(folder, "*.jsonl").stream()
        .filter(file -> NAME.matcher(String.valueOf(file.getFileName())).matches())
        .sorted()
        .toList();
  }

  /** Deletes the unfinished files that killed runs left. */
  static void deleteDrafts(Path folder) throws IOException {
    for (Path file : list(folder, ".grainline-*" + DRAFT)) {
      Files.deleteIfExists(file);
    }
  }

  @Override
  public boolean begin(String id, long number) throws IOException {
    this.ending = "_" + id + ".jsonl";
    this.number = number;
    if (names().stream().anyMatch(name -> name.endsWith(ending))) {
      return false;
    }
    Files.createDirectories(requireNonNull(draft.getParent()));
    writer = Files.newBufferedWriter(draft);
    return true;
  }

  @Override
  public void event(String key, String event) throws IOException {
    requireNonNull(writer).append(event).append('\n');
  }

  @Override
  public void commit(String end) throws IOException {
    try (Writer whole = requireNonNull(writer)) {
      whole.append(end).append('\n');
    }
    if (store.isEmpty()) {
      try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
        written.force(true);
      }
    }
    synchronized (TURNS.computeIfAbsent(folder, unused -> new Object())) {
      long next =
          names().stream()
              .mapToLong(name -> Long.parseLong(name.substring(0, DIGITS)) + 1)
              .reduce(number, Math::max);
      String name = String.format(Locale.ROOT, "%015d%s", next, ending);
      if (store.isPresent()) {
        store.get().put(draft, folder + name);
      } else {
        Files.move(draft, draft.resolveSibling(name), StandardCopyOption.ATOMIC_MOVE);
      }
    }
  }

  @Override
  public void close() {
    store.ifPresent(FileStore.Client::close);
    try (Writer unused = writer) {
      Files.deleteIfExists(draft);
    } catch (IOException e) {
      // The next body replaces the draft.
    }
  }

  private List<String> names() throws IOException {
    if (store.isPresent()) {
      return store.get().list(folder).stream()
          .map(entry -> entry.address().substring(folder.length()))
          .filter(name -> NAME.matcher(name).matches())
          .toList();
    }
    return delivered(requireNonNull(draft.getParent())).stream()
        .map(file -> String.valueOf(file.getFileName()))
        .toList();
  }

  private static List<Path> list(Path folder, String glob) throws IOException {
    List<Path> found = new ArrayList<>();
    if (Files.isDirectory(folder)) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, glob)) {
        files.forEach(found::add);
      }
    }
    return found;
  }
}
