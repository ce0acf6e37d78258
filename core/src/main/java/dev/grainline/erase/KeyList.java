package dev.grainline.erase;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.SqlType;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The keys to erase. No message, and no {@code toString}, shows one. */
public final class KeyList {
  private static final int MOST_KEYS = 100_000;
  private static final long MOST_BYTES = 32L << 20;

  /** Each key, with where it was given. */
  private final Map<String, String> places = new LinkedHashMap<>();

  /** Adds a key from the command line. */
  public void add(String key) {
    if (key.isBlank()) {
      throw GrainlineException.invalid("--key is empty");
    }
    add(key, "--key");
  }

  /**
   * Adds the keys of a file that has one a line, as an editor or a spreadsheet saves it.
   *
   * @param headers a first line that is one of these is no key
   */
  public void read(Path file, String name, Collection<String> headers) {
    List<String> lines;
    try {
      if (Files.size(file) > MOST_BYTES) {
        throw tooMany();
      }
      lines = Files.readString(file).replaceFirst("^\uFEFF", "").lines().toList();
    } catch (CharacterCodingException e) {
      throw GrainlineException.invalid(
          name + ": the file's encoding is not UTF-8\n  save it as UTF-8");
    } catch (IOException e) {
      throw GrainlineException.invalid(
          "cannot read " + name + "\n  check its path, and your permissions");
    }
    boolean isFirst = true;
    for (int line = 0; line < lines.size(); line++) {
      String key = lines.get(line).replace('\u00a0', ' ').strip();
      String place = name + ":" + (line + 1);
      if (key.matches("\"([^\"]|\"\")*+\"")) {
        key = key.substring(1, key.length() - 1).replace("\"\"", "\"");
      } else if (key.matches(".*[,;\t\0].*")) {
        throw GrainlineException.invalid(
            place
                + ": the line has more than one cell\n  give one key a line, in UTF-8; put a key that has a comma or a semicolon in double quotes");
      }
      if (!key.isEmpty()) {
        String header = SourceKeys.plainName(key);
        if (!isFirst || headers.stream().map(SourceKeys::plainName).noneMatch(header::equals)) {
          add(key, place);
        }
        isFirst = false;
      }
    }
  }

  public int size() {
    return places.size();
  }

  /** The keys as columns of these types spell them: where all are integers, {@code 042} is 42. */
  Set<String> spelledFor(List<SqlType> types) {
    if (!types.stream().allMatch(SqlType::isInteger)) {
      return places.keySet();
    }
    Set<String> numbers = new HashSet<>();
    places.forEach(
        (key, place) -> {
          if (!key.strip().matches("[-+]?\\d{1,40}")) {
            throw GrainlineException.invalid(
                place
                    + ": the key is not a whole number, and this entity's keys are\n  nothing was changed; correct it");
          }
          numbers.add(new BigInteger(key.strip()).toString());
        });
    return numbers;
  }

  private void add(String key, String place) {
    places.putIfAbsent(key, place);
    if (places.size() > MOST_KEYS) {
      throw tooMany();
    }
  }

  private static GrainlineException tooMany() {
    return GrainlineException.invalid(
        "one command erases at most 100,000 keys, from at most 32 MB\n  split the file");
  }
}
