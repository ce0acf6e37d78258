package dev.grainline.project;

import static dev.grainline.sql.Sql.quote;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.grainline.aggregate.Aggregate;
import dev.grainline.check.Checks;
import dev.grainline.check.Quarantine;
import dev.grainline.check.Severity;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.SqlSource;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Ref;
import dev.grainline.model.Reference;
import dev.grainline.sql.SqlText;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * What a model's rows depend on, as text. Comments, layout, descriptions and tests are not in it.
 * Ledgers hold its hash, so a change to this text rebuilds every warehouse.
 */
public final class Definitions {
  private final ModelNode node;
  private final UnaryOperator<Ref> identity;

  private Definitions(ModelNode node, UnaryOperator<Ref> identity) {
    this.node = node;
    this.identity = identity;
  }

  /**
   * The whole definition.
   *
   * @param identity gives the name that a model had first, so that renaming it changes no reader
   */
  public static String text(ModelNode node, UnaryOperator<Ref> identity) {
    Definitions writer = new Definitions(node, identity);
    Timing timing = node.timing();
    List<String> lines =
        new ArrayList<>(List.of(structure(node), writer.write(node.declared().settings())));
    if (timing.isFromTimedData()) {
      lines.add("start " + timing.extent().start());
    }
    if (timing.keepsVersions()) {
      lines.add("end " + timing.span().end() + " partial " + node.isPartial());
    }
    node.edges().stream()
        .filter(edge -> edge.mode() != Edge.Mode.TESTED)
        .map(edge -> identity.apply(edge.input()) + " " + edge.mode().name())
        .distinct()
        .sorted()
        .forEach(lines::add);
    node.recipe()
        .inputs()
        .forEach(input -> input.time().ifPresent(time -> lines.add("by " + time)));
    lines.addAll(node.recipe().inferred());
    Quarantine.of(node.checks())
        .ifPresent(
            unused ->
                lines.add(
                    Checks.fingerprint(
                        node.checks().stream()
                            .filter(check -> check.severity() == Severity.QUARANTINE)
                            .toList())));
    return String.join("\n", lines);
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

  private String write(Object value) {
    if (value instanceof Settings settings) {
      return settings.written().stream()
          .filter(
              setting ->
                  setting.key().isDefinition()
                      && !setting.key().fallback().equals(Optional.of(setting.value())))
          .map(this::write)
          .filter(entry -> !entry.isEmpty())
          .sorted()
          .collect(joining(", ", "{", "}"));
    } else if (value instanceof List<?> list) {
      return list.stream().map(this::write).collect(joining(", ", "[", "]"));
    } else if (value instanceof Named<?> named) {
      return Ref.parse(named.name()).map(this::name).orElse(named.name())
          + ": "
          + write(named.value());
    } else if (value instanceof SqlSource sql) {
      return SqlText.normalize(
          node.template(sql)
              .render(hole -> quote(hole.kind().name() + hole.ref().map(this::name).orElse(""))));
    } else if (value instanceof Reference reference) {
      return name(reference.ref());
    } else if (value instanceof Aggregate aggregate) {
      return aggregate.name();
    }
    return value instanceof Enum<?> word ? word.name() : value.toString();
  }

  private String write(Settings.Setting setting) {
    if (!setting.key().name().equals("columns")
        || !node.declared().settings().written().contains(setting)) {
      return setting.key().name() + ": " + write(setting.value());
    }
    // A column that is only described or tested is no part of the definition.
    return node.declared().columns().stream()
        .map(this::write)
        .filter(column -> !column.endsWith(": {}"))
        .sorted()
        .collect(joining(", "));
  }

  private String name(Ref ref) {
    Ref owner = RejectsNode.owner(ref);
    return identity.apply(owner) + (owner.equals(ref) ? "" : RejectsNode.SUFFIX);
  }
}
