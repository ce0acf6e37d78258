package dev.grainline.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grainline.config.TextFile;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A project's files: those in a folder, or those of a revision. Paths use forward slashes. */
public interface ProjectFiles {
  /** Every file under a folder of the project, sorted; hidden ones are left out. */
  List<String> list(String folder);

  Optional<byte[]> read(String path);

  /** The file as text, or nothing after reporting why it cannot be. */
  default Optional<TextFile> text(String path, Diagnostics diagnostics) {
    Optional<byte[]> bytes = read(path);
    try {
      return bytes.isEmpty()
          ? Optional.empty()
          : Optional.of(
              new TextFile(
                  path, UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.get())).toString()));
    } catch (CharacterCodingException notUtf8) {
      diagnostics.error(Location.of(path), "the file's encoding is not UTF-8", "save it as UTF-8");
      return Optional.empty();
    }
  }

  static ProjectFiles in(Path directory) {
    return new FolderFiles(directory);
  }
}
