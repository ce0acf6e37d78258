package dev.grainline.project;

import static dev.grainline.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.grainline.aggregate.Aggregate;
import dev.grainline.check.Check;
import dev.grainline.check.Checks;
import dev.grainline.check.Quarantine;
import dev.grainline.check.Severity;
import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.SqlSource;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Keys;
import dev.grainline.model.Ref;
import dev.grainline.model.Reference;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlText;
import dev.grainline.template.Template;
import dev.grainline.time.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes one model's definition for {@link Definitions}: as format 1 has it, or exactly. */
final class DefinitionWriter {
  /** A hole that is still in the SQL, because it stands in a comment. */
  private static final Pattern COMMENTED_HOLE =
      Pattern.compile("\\{\\{\\s*(?:(ref|source|as_of)\\.(\\w+)|(ds|next_ds|previous))\\s*}}");

  private static final String COLUMNS = "columns";

  private final ModelNode node;
  private final UnaryOperator<Ref> identity;
  private final boolean isExact;
  private final Set<Ref> commentedInputs = new HashSet<>();

  DefinitionWriter(ModelNode node, UnaryOperator<Ref> identity, boolean isExact) {
    this.node = node;
    this.identity = identity;
    this.isExact = isExact;
  }

  /** The keys of an aggregate that say what it stores. */
  static String withoutSql(Settings settings) {
    return defining(settings)
        .filter(each -> each.value() instanceof Enum<?> || each.value() instanceof Span)
        .map(each -> each.key().name() + ": " + each.value())
        .sorted()
        .collect(joining(", "));
  }

  /** Takes from {@code recorded} the edges of the inputs that only format 1 saw. */
  String text(List<Edge> recorded) {
    String text = text(node.declared().settings(), recorded);
    return isExact ? text + "\norder " + orderedColumns() : text;
  }

  /** All but what is declared under {@code columns}. */
  String ofRows() {
    Settings settings = node.declared().settings();
    return text(
        settings.without(
            settings.written().stream()
                .<Key<?>>map(Settings.Setting::key)
                .filter(key -> key.name().equals(COLUMNS))
                .toList()),
        List.of());
  }

  /** What is declared for each column, by its name. */
  Map<String, String> ofColumns() {
    Map<String, String> texts = new HashMap<>();
    for (Named<Settings> column : node.declared().columns()) {
      if (defining(column.value()).findAny().isPresent()) {
        texts.put(column.name(), write(column.value()));
      }
    }
    return texts;
  }

  private String text(Settings settings, List<Edge> recorded) {
    Timing timing = node.timing();
    List<String> lines = new ArrayList<>(List.of(Definitions.structure(node), write(settings)));
    if (timing.isFromTimedData()) {
      lines.add("start " + timing.extent().start());
    }
    if (timing.keepsVersions()) {
      lines.add("end " + timing.span().end() + " partial " + node.isPartial());
    }
    Stream.concat(
            node.edges().stream(),
            recorded.stream().filter(edge -> commentedInputs.contains(edge.input())))
        .filter(edge -> edge.mode() != Edge.Mode.TESTED)
        .map(edge -> identity.apply(edge.input()) + " " + edge.mode().name())
        .distinct()
        .sorted()
        .forEach(lines::add);
    node.recipe()
        .inputs()
        .forEach(input -> input.time().ifPresent(time -> lines.add("by " + time)));
    lines.addAll(node.recipe().inferred());
    if (Quarantine.of(node.checks()).isPresent()) {
      lines.addAll(quarantines());
    }
    if (isExact) {
      lines.add("in " + timing.zone().getId());
    }
    return String.join("\n", lines);
  }

  /** Rejected rows name the tests that they failed, in their order. */
  private List<String> quarantines() {
    List<Check> checks =
        node.checks().stream().filter(check -> check.severity() == Severity.QUARANTINE).toList();
    List<String> lines = new ArrayList<>(List.of(Checks.fingerprint(checks)));
    if (isExact) {
      checks.forEach(check -> lines.add(check.name() + " " + Definitions.sqlOf(check)));
    }
    return lines;
  }

  /** The columns whose order in the file shows: those that it makes, and those of the past. */
  private List<String> orderedColumns() {
    boolean readsPrevious = node.recipe().inputs().stream().anyMatch(Input::readsPrevious);
    return node.declared().columns().stream()
        .filter(
            column ->
                defining(column.value())
                    .anyMatch(each -> readsPrevious || !each.key().name().equals(Keys.TYPE.name())))
        .map(Named::name)
        .toList();
  }

  private static Stream<Settings.Setting> defining(Settings settings) {
    return settings.written().stream()
        .filter(
            setting ->
                setting.key().isDefinition()
                    && !setting.key().fallback().equals(Optional.of(setting.value())));
  }

  private String write(Object value) {
    if (value instanceof Settings settings) {
      return defining(settings)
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
      return isExact ? Sql.text(exact(node.template(sql))) : formatOne(node.template(sql));
    } else if (value instanceof Reference reference) {
      return name(reference.ref());
    } else if (value instanceof Aggregate aggregate) {
      return aggregate.name();
    } else if (value instanceof String text && isExact) {
      return Sql.text(text);
    }
    return value instanceof Enum<?> word ? word.name() : value.toString();
  }

  private String write(Settings.Setting setting) {
    if (!setting.key().name().equals(COLUMNS)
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

  private String exact(Template sql) {
    return sql.canonical(hole -> quote(label(hole)));
  }

  private String formatOne(Template sql) {
    String text = sql.render(hole -> quote(label(hole)));
    if (!text.contains("{{")) {
      return SqlText.normalize(text);
    }
    return COMMENTED_HOLE
        .matcher(SqlText.normalize(COMMENTED_HOLE.matcher(text).replaceAll(this::hide)))
        .replaceAll(tag -> Matcher.quoteReplacement(uncomment(tag, sql)));
  }

  /** Quotes a tag, so that it stays one token. */
  private String hide(MatchResult tag) {
    return Matcher.quoteReplacement(quote(tag.group()));
  }

  private String uncomment(MatchResult tag, Template sql) {
    boolean isNamed = tag.group(1) != null;
    Template.Kind kind = Template.Kind.valueOf(tag.group(isNamed ? 1 : 3).toUpperCase(Locale.ROOT));
    Template.Hole hole = new Template.Hole(kind, isNamed ? tag.group(2) : "", sql.at());
    hole.ref().map(RejectsNode::owner).ifPresent(commentedInputs::add);
    return label(hole);
  }

  private String label(Template.Hole hole) {
    return hole.kind().name() + hole.ref().map(this::name).orElse("");
  }

  private String name(Ref ref) {
    Ref owner = RejectsNode.owner(ref);
    return identity.apply(owner) + (owner.equals(ref) ? "" : RejectsNode.SUFFIX);
  }
}
