package dev.grainline.project;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shape;
import dev.grainline.config.Shapes;
import dev.grainline.config.Text;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.graph.Graph;
import java.util.List;
import java.util.Optional;

/** The keys of {@code alerts} in {@code grainline.yml}. */
public final class AlertKeys {
  static final Shape<String> URL =
      Shapes.matching(
          "a URL, or ${NAME} to read it from the environment",
          "^(https?://|\\$\\{).+$",
          Optional::of);

  public static final Key<String> WEBHOOK =
      Key.of("webhook", URL, "Where failures go whose owner has no webhook of its own.");
  public static final Key<List<Named<String>>> OWNERS =
      Key.of("owners", Shapes.mapOf(URL), "The webhook of each owner.").orElse(List.of());
  public static final Key<List<Text>> TARGETS =
      Key.of(
          "targets",
          Shapes.listOf(Shapes.LOCATED),
          "The targets whose runs send alerts. Default: all.");

  public static final Key<Settings> ALERTS =
      Key.of(
          "alerts",
          Shapes.shortFor(WEBHOOK, Section.of("alerts", WEBHOOK, OWNERS, TARGETS)),
          "Slack-compatible webhooks that hear of a failed run.");

  private AlertKeys() {}

  /** A misspelt target or owner would lose its alerts without a word. */
  static void check(Settings project, Graph graph, Diagnostics diagnostics) {
    Settings alerts = project.find(ALERTS).orElse(Settings.empty(project.at()));
    List<String> targets = Target.names(project);
    for (Text target : alerts.find(TARGETS).orElse(List.of())) {
      if (!targets.contains(target.value())) {
        diagnostics.error(
            target.at().concealed(),
            "there is no target \"" + target + "\"",
            Suggestions.fix(target.value(), targets));
      }
    }
    List<String> owners =
        graph.vertices().stream().flatMap(vertex -> vertex.owner().stream()).distinct().toList();
    for (Named<String> owner : alerts.get(OWNERS)) {
      if (!owners.contains(owner.name())) {
        diagnostics.add(
            Diagnostic.warning(
                owner.at().concealed(),
                "no model or source has the owner \"" + owner.name() + "\"",
                owners.isEmpty() ? "give them an owner" : Suggestions.fix(owner.name(), owners)));
      }
    }
  }
}
