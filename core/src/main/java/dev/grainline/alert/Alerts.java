package dev.grainline.alert;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.project.AlertKeys;
import dev.grainline.project.Project;
import dev.grainline.project.Variables;
import dev.grainline.run.RunReport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Tells owners of a run that went wrong: one message to each webhook. */
public final class Alerts {
  private static final int MOST_INCIDENTS = 20;
  private static final int MOST_HELD_UP = 15;
  private static final int LONGEST_INCIDENT = 400;

  private Alerts() {}

  /**
   * Sends what there is to send, and never fails.
   *
   * @param say hears how each message fared, with no URL
   */
  public static void send(
      Project project, RunReport report, Map<String, String> environment, Consumer<String> say) {
    Optional<Settings> alerts =
        project.settings().find(AlertKeys.ALERTS).filter(each -> coversTarget(each, project));
    if (alerts.isEmpty()
        || report.outcome() == Outcome.DONE
        || report.outcome() == Outcome.CANCELLED) {
      return;
    }
    Map<String, List<Incident>> byUrl = new LinkedHashMap<>();
    Set<String> unset = new TreeSet<>();
    for (Incident incident : Incident.of(project, report)) {
      webhook(alerts.get(), incident)
          .map(written -> Variables.expand(written, environment, unset::add).strip())
          .filter(url -> !url.isEmpty())
          .ifPresent(url -> byUrl.computeIfAbsent(url, unused -> new ArrayList<>()).add(incident));
    }
    unset.forEach(name -> say.accept("warning: an alert needs the environment variable " + name));
    byUrl.forEach(
        (url, incidents) -> {
          String owners =
              incidents.stream()
                  .flatMap(each -> each.owner().stream())
                  .distinct()
                  .collect(joining(", "));
          String alert = "the alert" + (owners.isEmpty() ? "" : " for " + owners);
          JsonObject message = new JsonObject();
          message.addProperty("text", text(project, report, incidents));
          say.accept(
              Webhook.post(url, message.toString())
                  .map(reason -> "warning: " + alert + " was not delivered: " + reason)
                  .orElse("Sent " + alert + "."));
        });
  }

  private static boolean coversTarget(Settings alerts, Project project) {
    return alerts
        .find(AlertKeys.TARGETS)
        .map(
            targets -> targets.stream().anyMatch(each -> each.value().equals(project.targetName())))
        .orElse(true);
  }

  private static Optional<String> webhook(Settings alerts, Incident incident) {
    return alerts.get(AlertKeys.OWNERS).stream()
        .filter(owner -> incident.owner().equals(Optional.of(owner.name())))
        .map(Named::value)
        .findFirst()
        .or(() -> alerts.find(AlertKeys.WEBHOOK));
  }

  private static String text(Project project, RunReport report, List<Incident> incidents) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Grainline run %s of %s %s on %s"
            .formatted(
                code(report.runId()),
                code(project.name()),
                report.outcome() == Outcome.NOT_READY ? "found its input not ready" : "failed",
                code(report.target())));
    for (Incident incident : incidents.subList(0, Math.min(incidents.size(), MOST_INCIDENTS))) {
      lines.add("• " + code(incident.what()));
      List<String> held = incident.heldUp();
      if (!held.isEmpty()) {
        lines.add(
            "    holds up "
                + held.stream().limit(MOST_HELD_UP).map(Alerts::code).collect(joining(", "))
                + (held.size() > MOST_HELD_UP
                    ? " and " + (held.size() - MOST_HELD_UP) + " more"
                    : ""));
      }
    }
    if (incidents.size() > MOST_INCIDENTS) {
      lines.add("and " + (incidents.size() - MOST_INCIDENTS) + " more");
    }
    return String.join("\n", lines);
  }

  /** The user's text as a code span, in which nothing is a mention, a link or emphasis. */
  private static String code(String text) {
    String line = text.replaceAll("\\s+", " ").replace('`', '\'');
    String clipped =
        line.codePointCount(0, line.length()) > LONGEST_INCIDENT
            ? line.substring(0, line.offsetByCodePoints(0, LONGEST_INCIDENT)) + "..."
            : line;
    return "`" + clipped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;") + "`";
  }
}
