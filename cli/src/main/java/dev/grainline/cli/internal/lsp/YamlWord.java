package dev.grainline.cli.internal.lsp;

import dev.grainline.config.Text;
import dev.grainline.config.TextFile;
import dev.grainline.config.Yaml;
import dev.grainline.config.YamlReader;
import dev.grainline.diagnostic.Diagnostics;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A key or a single value of a YAML file.
 *
 * @param keys those that lead to it, with {@link #ITEM} for each list; a key is not among its own
 * @param end for a key, where its value ends
 */
record YamlWord(List<String> keys, Text text, boolean isKey, int end) {
  static final String ITEM = "-";

  /** In the order written; none if the file is not YAML that can be read. */
  static List<YamlWord> in(Document document) {
    List<YamlWord> words = new ArrayList<>();
    if (document.isYaml()) {
      YamlReader.read(new TextFile(document.path(), document.text()), new Diagnostics())
          .ifPresent(yaml -> collect(yaml, List.of(), words));
    }
    return words;
  }

  Stretch at() {
    return new Stretch(text.file().path(), text.from(), text.to());
  }

  boolean isUnder(String... path) {
    return keys.equals(List.of(path));
  }

  /**
   * Whether it is a value that is taken as it stands: prose, or one that rows are compared with.
   */
  boolean isData() {
    return Set.of("description", "accepted_values", "enum", "values").contains(parent())
        || keys.contains("unit_tests")
        || keys.contains("meta");
  }

  /** The key that it is directly under, or empty. */
  String parent() {
    return keys.stream().filter(key -> !key.equals(ITEM)).reduce("", (outer, inner) -> inner);
  }

  private static int collect(Yaml yaml, List<String> keys, List<YamlWord> words) {
    int end = 0;
    if (yaml instanceof Yaml.Scalar scalar) {
      end = scalar.text().to();
      words.add(new YamlWord(keys, scalar.text(), false, end));
    } else if (yaml instanceof Yaml.Sequence list) {
      for (Yaml item : list.items()) {
        end = Math.max(end, collect(item, plus(keys, ITEM), words));
      }
    } else if (yaml instanceof Yaml.Mapping mapping) {
      for (Yaml.Entry entry : mapping.entries()) {
        int index = words.size();
        int own =
            Math.max(
                entry.key().to(), collect(entry.value(), plus(keys, entry.key().value()), words));
        words.add(index, new YamlWord(keys, entry.key(), true, own));
        end = Math.max(end, own);
      }
    }
    return end;
  }

  private static List<String> plus(List<String> keys, String key) {
    return Stream.concat(keys.stream(), Stream.of(key)).toList();
  }
}
