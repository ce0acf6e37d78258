package dev.grainline.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.grainline.aggregate.Aggregate;
import dev.grainline.check.Severity;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.SqlSource;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Timing;
import dev.grainline.model.ModelKeys;
import dev.grainline.sql.Sql;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.eclipse.jgit.diff.DiffFormatter;
import org.eclipse.jgit.diff.HistogramDiff;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;

/** A definition laid out to be read, with macros, vars and folder defaults filled in. */
public final class DefinitionListing {
  private final Node node;
  private final StringBuilder text = new StringBuilder();

  private DefinitionListing(Node node) {
    this.node = node;
  }

  /** The lines that differ between two definitions, as the hunks of a unified diff. */
  public static String diff(Optional<Node> before, Node after) {
    RawText old = new RawText(before.map(DefinitionListing::of).orElse("").getBytes(UTF_8));
    RawText now = new RawText(of(after).getBytes(UTF_8));
    ByteArrayOutputStream hunks = new ByteArrayOutputStream();
    try (DiffFormatter formatter = new DiffFormatter(hunks)) {
      formatter.format(new HistogramDiff().diff(RawTextComparator.DEFAULT, old, now), old, now);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return hunks.toString(UTF_8).stripTrailing();
  }

  static String of(Node node) {
    DefinitionListing listing = new DefinitionListing(node);
    listing.line("", "kind: " + node.kindName());
    Timing timing = node.timing();
    if (timing.isFromTimedData()) {
      listing.line(
          "", "since: " + Sql.clockText(timing.extent().start()) + " in " + timing.zone().getId());
    }
    timing.calendar().ifPresent(calendar -> listing.line("", "by the: " + calendar.size()));
    node.checks().stream()
        .filter(check -> check.severity() == Severity.QUARANTINE)
        .forEach(check -> listing.line("", "quarantine: " + check.name()));
    listing.settings("", node.declared().settings());
    return listing.text.toString();
  }

  private static List<Settings.Setting> defining(Settings settings) {
    return settings.written().stream()
        .filter(
            each ->
                each.key().isDefinition()
                    && !each.key().fallback().equals(Optional.of(each.value())))
        .filter(each -> !each.key().equals(ModelKeys.MATERIALIZATION) && !isEmpty(each.value()))
        .sorted(Comparator.comparing(each -> each.key().name()))
        .toList();
  }

  /** A column that is only described or tested is no part of the definition. */
  private static boolean isEmpty(Object value) {
    if (value instanceof List<?> list) {
      return !list.isEmpty() && list.stream().allMatch(DefinitionListing::isEmpty);
    }
    return value instanceof Named<?> named
        && named.value() instanceof Settings keys
        && defining(keys).isEmpty();
  }

  private void settings(String indent, Settings settings) {
    defining(settings).forEach(each -> entry(indent, each.key().name(), each.value()));
  }

  private void entry(String indent, String name, Object value) {
    String inner = indent + "  ";
    if (value instanceof Settings settings) {
      line(indent, name + ":");
      settings(inner, settings);
    } else if (value instanceof List<?> list && !list.isEmpty() && list.get(0) instanceof Named) {
      line(indent, name + ":");
      for (Object item : list) {
        if (item instanceof Named<?> named && !isEmpty(named)) {
          entry(inner, named.name(), named.value());
        }
      }
    } else if (scalar(value).contains("\n")) {
      line(indent, name + ":");
      scalar(value).lines().forEach(each -> line(inner, each));
    } else {
      line(indent, name + ": " + scalar(value));
    }
  }

  private String scalar(Object value) {
    if (value instanceof SqlSource sql && node instanceof ModelNode model) {
      return model.template(sql).render(Object::toString).strip();
    } else if (value instanceof Aggregate aggregate) {
      return aggregate.name();
    } else if (value instanceof List<?> list) {
      return list.stream().map(this::scalar).collect(joining(", ", "[", "]"));
    }
    return value instanceof Enum<?> word ? word.name().toLowerCase(Locale.ROOT) : value.toString();
  }

  private void line(String indent, String line) {
    text.append(indent).append(line).append('\n');
  }
}
