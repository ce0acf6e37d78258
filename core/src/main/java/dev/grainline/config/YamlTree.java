package dev.grainline.config;

import com.google.gson.JsonPrimitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Turns the parser's nodes into {@link Yaml}: resolves merges, and refuses what would mislead. */
final class YamlTree {
  private static final long MOST_VALUES = 1_000_000;
  private static final long MOST_CHARACTERS = 20_000_000;
  private static final Set<Tag> HARMLESS_TAGS =
      Set.of(
          YamlReader.UNTAGGED, Tag.STR, Tag.INT, Tag.FLOAT, Tag.BOOL, Tag.NULL, Tag.SEQ, Tag.MAP);

  /** How large a node is with its aliases written out. */
  private record Extent(long values, long characters, int depth) {}

  private final YamlFile source;
  private final IdentityHashMap<Node, Yaml> converted = new IdentityHashMap<>();
  private final IdentityHashMap<Node, Optional<Extent>> anchored = new IdentityHashMap<>();
  private boolean isUnderstood = true;

  YamlTree(YamlFile source) {
    this.source = source;
  }

  Optional<Yaml> read(Node root) {
    return measure(root).map(fits -> convert(root)).filter(yaml -> isUnderstood);
  }

  /** Whether nothing at all was written where this value belongs. */
  static boolean isOmitted(Node node) {
    return node instanceof ScalarNode scalar && scalar.isPlain() && scalar.getValue().isEmpty();
  }

  /** The node's extent, or nothing after reporting that it is past a limit. */
  private Optional<Extent> measure(Node node) {
    if (node instanceof ScalarNode scalar) {
      return Optional.of(new Extent(1, scalar.getValue().length(), 0));
    }
    Optional<Extent> known = anchored.get(node);
    if (known != null) {
      return known.or(
          () -> refuse(node, "this anchor holds an alias of itself", "remove the alias"));
    }
    anchored.put(node, Optional.empty());
    Extent total = new Extent(1, 0, 1);
    for (Node child : children(node)) {
      Extent part = measure(child).orElse(null);
      if (part == null) {
        return Optional.empty();
      }
      total =
          new Extent(
              total.values() + part.values(),
              total.characters() + part.characters(),
              Math.max(total.depth(), part.depth() + 1));
    }
    if (total.depth() > YamlReader.DEEPEST) {
      return refuse(node, YamlSyntax.TOO_DEEP, "flatten them");
    }
    if (total.values() > MOST_VALUES || total.characters() > MOST_CHARACTERS) {
      return refuse(
          node,
          "with its aliases written out, this is past the limit of 1,000,000 values or 20,000,000"
              + " characters",
          "use fewer aliases inside anchors");
    }
    anchored.put(node, Optional.of(total));
    return Optional.of(total);
  }

  private Optional<Extent> refuse(Node node, String message, String fix) {
    source.error(source.locate(node), message, fix);
    return Optional.empty();
  }

  private static List<Node> children(Node node) {
    if (node instanceof SequenceNode sequence) {
      return sequence.getValue();
    }
    List<Node> children = new ArrayList<>();
    for (NodeTuple tuple : ((MappingNode) node).getValue()) {
      children.add(tuple.getKeyNode());
      children.add(tuple.getValueNode());
    }
    return children;
  }

  private Yaml convert(Node node) {
    Yaml yaml = converted.get(node);
    if (yaml != null) {
      return yaml;
    }
    if (!HARMLESS_TAGS.contains(node.getTag())) {
      isUnderstood = false;
      source.error(
          source.locate(node.getStartMark(), 1),
          "! starts a YAML tag, and this one has no meaning here",
          "remove it, or put the whole value in quotes");
    }
    if (node instanceof ScalarNode scalar) {
      yaml = scalar(scalar);
    } else {
      yaml = node instanceof SequenceNode list ? sequence(list) : mapping((MappingNode) node);
    }
    converted.put(node, yaml);
    return yaml;
  }

  private Yaml.Scalar scalar(ScalarNode node) {
    int from = source.offset(node.getStartMark());
    int to = source.offset(node.getEndMark());
    ScalarStyle style = node.getScalarStyle();
    if ((style == ScalarStyle.LITERAL || style == ScalarStyle.FOLDED)
        && !node.getValue().isBlank()) {
      String content = source.file().content();
      from = content.indexOf('\n', from) + 1;
      while (from < to && content.charAt(from) == ' ') {
        from++;
      }
    }
    return new Yaml.Scalar(
        new Text(node.getValue(), source.file(), from, to),
        node.isPlain() && !node.getTag().equals(Tag.STR));
  }

  private Yaml sequence(SequenceNode node) {
    List<Node> nodes = node.getValue();
    List<Yaml> items = new ArrayList<>();
    int next = 0;
    while (next < nodes.size()) {
      Node item = nodes.get(next++);
      if (node.getFlowStyle() == FlowStyle.FLOW) {
        Node end =
            item instanceof MappingNode pair && pair.getValue().size() == 1
                ? pair.getValue().get(0).getValueNode()
                : item;
        next += rejoin(end, nodes.subList(next, nodes.size()), Function.identity());
      }
      items.add(convert(item));
    }
    return new Yaml.Sequence(List.copyOf(items), source.locate(node));
  }

  private Yaml mapping(MappingNode node) {
    List<NodeTuple> tuples = node.getValue();
    Map<String, Yaml.Entry> entries = new LinkedHashMap<>();
    Map<String, Text> written = new HashMap<>();
    int next = 0;
    while (next < tuples.size()) {
      NodeTuple tuple = tuples.get(next++);
      if (node.getFlowStyle() == FlowStyle.FLOW) {
        next +=
            rejoin(
                tuple.getValueNode(),
                tuples.subList(next, tuples.size()),
                later -> isOmitted(later.getValueNode()) ? later.getKeyNode() : node);
      }
      if (!(convert(tuple.getKeyNode()) instanceof Yaml.Scalar key)) {
        refuseKey(node, tuple.getKeyNode());
        continue;
      }
      if (key.isPlain() && key.value().startsWith("\u00a0")) {
        isUnderstood = false;
        YamlSyntax.reportNoBreakSpace(source.locate(tuple.getKeyNode().getStartMark(), 1), source);
      }
      Yaml value = convert(tuple.getValueNode());
      Text first = written.putIfAbsent(key.value(), key.text());
      if (first != null) {
        source.error(
            key.at(),
            "the key \"" + key.value() + "\" is repeated",
            key.value().equals("<<")
                ? "merge several maps with one key: <<: [*a, *b]"
                : "remove this one, or the one on line " + first.at().line());
      } else if (key.isPlain() && key.value().equals("<<")) {
        merge(key, value, entries);
      } else {
        entries.put(key.value(), new Yaml.Entry(key.text(), value));
      }
    }
    return new Yaml.Mapping(List.copyOf(entries.values()), source.locate(node));
  }

  private void refuseKey(MappingNode owner, Node key) {
    isUnderstood = false;
    if (owner.getFlowStyle() == FlowStyle.FLOW && key instanceof MappingNode) {
      source.error(source.locate(owner), "a template is not quoted", YamlSyntax.QUOTE_TEMPLATES);
    } else {
      source.error(source.locate(key), "a key must be a name", "write name: value");
    }
  }

  private void merge(Yaml.Scalar key, Yaml value, Map<String, Yaml.Entry> entries) {
    for (Yaml each : value instanceof Yaml.Sequence list ? list.items() : List.of(value)) {
      if (each instanceof Yaml.Mapping merged) {
        merged.entries().forEach(entry -> entries.putIfAbsent(entry.key().value(), entry));
      } else {
        source.error(key.at(), "<< merges maps, and this is none", "write <<: *anchor");
      }
    }
  }

  /**
   * Inside brackets YAML ends a value at any comma, so {@code decimal(10,2)} arrives in two pieces.
   * Reports such a value, and reads it as it was meant, so that no other error follows from it.
   *
   * @return how many of the following nodes were pieces of {@code head}
   */
  private <T> int rejoin(Node head, List<T> following, Function<T, Node> piece) {
    int open = head instanceof ScalarNode scalar && scalar.isPlain() ? opened(scalar) : 0;
    for (int count = 0; open > 0 && count < Math.min(following.size(), 1000); count++) {
      if (!(piece.apply(following.get(count)) instanceof ScalarNode scalar)) {
        break;
      }
      open += scalar.isPlain() ? opened(scalar) : 0;
      int from = source.offset(head.getStartMark());
      int to = source.offset(scalar.getEndMark());
      if (open <= 0 && from < to) {
        Text whole = new Text(source.file().content().substring(from, to), source.file(), from, to);
        converted.put(head, new Yaml.Scalar(whole, true));
        source.error(
            whole.at(),
            "YAML splits this value at the comma, because it is inside { } or [ ]",
            "put it in quotes"
                + (source.mayHoldSecrets() ? "" : ": " + new JsonPrimitive(whole.value())));
        return count + 1;
      }
    }
    return 0;
  }

  /** How many more parentheses the text opens than it closes. */
  private static int opened(ScalarNode scalar) {
    String text = scalar.getValue();
    return text.replace(")", "").length() - text.replace("(", "").length();
  }
}
