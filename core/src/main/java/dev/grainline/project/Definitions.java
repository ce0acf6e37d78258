package dev.grainline.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.grainline.additivity.Combination;
import dev.grainline.check.Check;
import dev.grainline.check.Checks;
import dev.grainline.internal.Internal;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.model.Ref;
import dev.grainline.template.Template;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * What a model's rows depend on, as text. Comments, layout, descriptions and tests are not in it.
 * Ledgers hold its hash, so a change to this text rebuilds every warehouse.
 */
public final class Definitions {
  private static final String EXACT = "+";

  private Definitions() {}

  /**
   * The whole definition as format 1 has it, which misses some edits, such as those of case.
   *
   * @param identity gives the name that a model had first, so that renaming it changes no reader
   */
  public static String text(ModelNode node, UnaryOperator<Ref> identity) {
    return text(node, identity, List.of());
  }

  /**
   * The same, for a table whose edges are known. Format 1 took a tag after a nested comment's first
   * closing mark for an input, and only the edges tell how it was read.
   */
  @Internal
  public static String text(ModelNode node, UnaryOperator<Ref> identity, List<Edge> recorded) {
    return new DefinitionWriter(node, identity, false).text(recorded);
  }

  /** The whole definition, in which every edit shows that can change a row or a column. */
  @Internal
  public static String exactText(ModelNode node, UnaryOperator<Ref> identity) {
    return new DefinitionWriter(node, identity, true).text(List.of());
  }

  /** The part of {@link #exactText} that is about no one column. */
  @Internal
  public static String exactTextOfRows(ModelNode node, UnaryOperator<Ref> identity) {
    return new DefinitionWriter(node, identity, true).ofRows();
  }

  /** The rest of it, by the name of each declared column. */
  @Internal
  public static Map<String, String> exactTextOfColumns(
      ModelNode node, UnaryOperator<Ref> identity) {
    return new DefinitionWriter(node, identity, true).ofColumns();
  }

  /** How a {@code combine} column is made, which the models before it declare. */
  @Internal
  public static String text(Combination combination) {
    if (combination instanceof Combination.Recomputed formula) {
      return formula.name()
          + " "
          + formula.formula().canonical(Template.Hole::toString)
          + new TreeMap<>(formula.operands());
    }
    Combination.Merged merged = (Combination.Merged) combination;
    return String.join(
        " ",
        merged.name(),
        merged.column(),
        merged.aggregate().name(),
        DefinitionWriter.withoutSql(merged.settings()));
  }

  /**
   * A hash that changes when the meaning of one of a node's tests does: that of format 1, and then,
   * if they have SQL, an exact one.
   */
  @Internal
  public static String tests(Node node) {
    if (node.checks().isEmpty()) {
      return "none";
    }
    String sql = node.checks().stream().map(Definitions::sqlOf).sorted().collect(joining());
    return hash(Checks.fingerprint(node.checks())) + (sql.isEmpty() ? "" : EXACT + hash(sql));
  }

  /** Whether a hash of {@link #tests} has the exact part. */
  @Internal
  public static boolean isExact(String tests) {
    return tests.contains(EXACT);
  }

  static String sqlOf(Check check) {
    return check.templates().stream()
        .map(sql -> check.severity() + " " + sql.canonical(Template.Hole::toString) + "\n")
        .collect(joining());
  }

  /** The part of a definition that old rows cannot be kept across. */
  public static String structure(ModelNode node) {
    String partitions =
        node.calendar()
            .map(calendar -> " by the " + calendar.size() + " in " + calendar.zone().getId())
            .orElse("");
    return node.kindName()
        + partitions
        + " with grain "
        + node.declared().grain().stream().sorted().toList();
  }

  public static String hash(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)), 0, 12);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
