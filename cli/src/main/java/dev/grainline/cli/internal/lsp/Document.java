package dev.grainline.cli.internal.lsp;

import dev.grainline.config.TextFile;
import dev.grainline.diagnostic.Location;
import dev.grainline.model.Ref;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;

/** The text of one of a project's files, with lines that end in {@code \n}. */
record Document(String path, String text) {
  static Document of(String path, String written) {
    return new Document(path, new TextFile(path, written).content());
  }

  boolean isYaml() {
    return isYaml(path);
  }

  static boolean isYaml(String path) {
    String lower = path.toLowerCase(Locale.ROOT);
    return lower.endsWith(".yml") || lower.endsWith(".yaml");
  }

  /** The source or model that a file declares, or holds the SQL of. */
  static Optional<Ref> owner(String path) {
    boolean isSource = path.startsWith("sources/") && isYaml(path);
    boolean isModel =
        path.startsWith("models/")
            && (isYaml(path) || path.toLowerCase(Locale.ROOT).endsWith(".sql"));
    return isSource || isModel
        ? Optional.of(
            new Ref(isSource, path.substring(path.lastIndexOf('/') + 1, path.lastIndexOf('.'))))
        : Optional.empty();
  }

  /** A position past the end of its line, or of the text, is at that end. */
  int offset(Position position) {
    int start = 0;
    for (int line = 0; line < position.getLine(); line++) {
      start = text.indexOf('\n', start) + 1;
      if (start == 0) {
        return text.length();
      }
    }
    int end = text.indexOf('\n', start);
    return start
        + Math.max(0, Math.min(position.getCharacter(), (end < 0 ? text.length() : end) - start));
  }

  int offset(Location at) {
    return offset(new Position(Math.max(0, at.line() - 1), at.column() - 1));
  }

  Position position(int offset) {
    int line = (int) text.chars().limit(offset).filter(each -> each == '\n').count();
    return new Position(line, offset - text.lastIndexOf('\n', offset - 1) - 1);
  }

  Range range(Stretch stretch) {
    return new Range(position(stretch.from()), position(stretch.to()));
  }

  Stretch stretch(int from, int to) {
    return new Stretch(path, from, to);
  }

  String text(Stretch stretch) {
    return text.substring(stretch.from(), stretch.to());
  }

  Document replacing(int from, int to, String other) {
    return new Document(path, text.substring(0, from) + other + text.substring(to));
  }

  /** The name around an offset, which may be empty. */
  Stretch wordAt(int offset) {
    int from = offset;
    int to = offset;
    while (from > 0 && isInWord(text.charAt(from - 1))) {
      from--;
    }
    while (to < text.length() && isInWord(text.charAt(to))) {
      to++;
    }
    return stretch(from, to);
  }

  /** Each place in a stretch where a name stands as a whole word, in any case. */
  List<Stretch> find(String name, int from, int to) {
    List<Stretch> found = new ArrayList<>();
    for (int at = from; !name.isEmpty() && at + name.length() <= to; at++) {
      int end = at + name.length();
      if (text.regionMatches(true, at, name, 0, name.length())
          && (at == 0 || !isInWord(text.charAt(at - 1)))
          && (end == text.length() || !isInWord(text.charAt(end)))) {
        found.add(stretch(at, end));
      }
    }
    return found;
  }

  boolean mentions(String name) {
    return !find(name, 0, text.length()).isEmpty();
  }

  private static boolean isInWord(char character) {
    return character == '_' || Character.isLetterOrDigit(character);
  }
}
