package dev.grainline.config;

import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import java.util.Arrays;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.nodes.Node;

/** A YAML file being read: turns the parser's marks into places, and reports mistakes at them. */
final class YamlFile {
  private final TextFile file;
  private final Diagnostics diagnostics;

  /** The indexes, in code points as the parser counts, of those that take two chars. */
  private final int[] wide;

  YamlFile(TextFile file, Diagnostics diagnostics) {
    this.file = file;
    this.diagnostics = diagnostics;
    String content = file.content();
    wide = new int[content.length() - content.codePointCount(0, content.length())];
    for (int at = 0, found = 0; found < wide.length; at++) {
      if (Character.isSupplementaryCodePoint(content.codePointAt(at))) {
        wide[found] = at - found;
        found++;
      }
    }
  }

  TextFile file() {
    return file;
  }

  int offset(Mark mark) {
    int found = Arrays.binarySearch(wide, mark.getIndex());
    return mark.getIndex() + (found >= 0 ? found : -found - 1);
  }

  Location locate(Mark mark, int length) {
    return file.locate(offset(mark), length);
  }

  Location locate(Node node) {
    return locate(node.getStartMark(), offset(node.getEndMark()) - offset(node.getStartMark()));
  }

  /** Whether messages must quote nothing of the file: the project's file may hold passwords. */
  boolean mayHoldSecrets() {
    return file.path().matches("(.*[/:])?grainline\\.ya?ml");
  }

  void error(Location at, String message, String fix) {
    diagnostics.error(mayHoldSecrets() ? at.concealed() : at, message, fix);
  }
}
