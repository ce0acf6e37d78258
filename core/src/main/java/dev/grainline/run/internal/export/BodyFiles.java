package dev.grainline.run.internal.export;

import static java.util.Objects.requireNonNull;

import dev.grainline.project.Definitions;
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
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Delivers each body as one file, in a folder or in a store. A name starts with a number above all
 * that are there, so that files sort in the order in which they appeared, whatever their models.
 */
final class BodyFiles implements Sink.Channel {
  private static final Pattern NAME = Pattern.compile("(\\d{15})_(.+)\\.jsonl");

  /** A local folder, or else the address of one in the store. */
  private final String folder;

  private final Optional<FileStore.Client> store;
  private final Path drafts;
  private @Nullable Path draft;
  private @Nullable Writer writer;
  private String name = "";

  /** Writes to a local folder. */
  BodyFiles(Path folder) {
    this.folder = folder.toString();
    this.store = Optional.empty();
    this.drafts = folder;
  }

  /** Writes to a store, by way of a local folder. */
  BodyFiles(FileStore.Client store, String folder, Path drafts) {
    this.folder = folder + "/";
    this.store = Optional.of(store);
    this.drafts = drafts;
  }

  @Override
  public boolean begin(String id, long number) throws IOException {
    Files.createDirectories(drafts);
    long next = number;
    for (String existing : names()) {
      Matcher parts = NAME.matcher(existing);
      if (parts.matches()) {
        if (parts.group(2).equals(label(id))) {
          return false;
        }
        next = Math.max(next, Long.parseLong(parts.group(1)) + 1);
      }
    }
    name = String.format(Locale.ROOT, "%015d_%s.jsonl", next, label(id));
    // The same name each time, so that what a killed run left is replaced.
    draft = drafts.resolve("." + label(id) + ".draft");
    writer = Files.newBufferedWriter(draft);
    return true;
  }

  @Override
  public void event(String key, String event) throws IOException {
    requireNonNull(writer).append(event).append('\n');
  }

  @Override
  public void commit(String end) throws IOException {
    Path file = requireNonNull(draft);
    try (Writer whole = requireNonNull(writer)) {
      whole.append(end).append('\n');
    }
    if (store.isPresent()) {
      store.get().put(file, folder + name);
    } else {
      try (FileChannel written = FileChannel.open(file, StandardOpenOption.WRITE)) {
        written.force(true);
      }
      Files.move(file, file.resolveSibling(name), StandardCopyOption.ATOMIC_MOVE);
    }
    Files.deleteIfExists(file);
  }

  @Override
  public void close() {
    store.ifPresent(FileStore.Client::close);
    try (Writer unused = writer) {
      if (draft != null) {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      // The body's next attempt replaces its draft.
    }
  }

  private List<String> names() throws IOException {
    if (store.isPresent()) {
      return store.get().list(folder).stream()
          .map(entry -> entry.address().substring(folder.length()))
          .toList();
    }
    List<String> names = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(drafts)) {
      files.forEach(file -> names.add(String.valueOf(file.getFileName())));
    }
    return names;
  }

  /** A body's id, short and plain enough for any file system. */
  private static String label(String id) {
    return Definitions.hash(id);
  }
}
