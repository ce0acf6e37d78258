package dev.grainline.run;

import dev.grainline.config.SqlSource;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.ModelNode;
import dev.grainline.model.ModelKeys;
import dev.grainline.plan.Edit;
import dev.grainline.project.Definitions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What follows a model's publishes: its grants, and its {@code after_publish} statements. */
final class Hooks {
  private Hooks() {}

  static void run(Job job, ModelNode model, boolean wasPublished) {
    Optional<Published> published = job.state(model).published();
    // Statements and grants are written for production, and may name its tables.
    if (published.isEmpty()
        || job.project().places().isEnvironment()
        || Edit.of(model, job.states()) != Edit.NONE) {
      return;
    }
    grant(job, model, published.get());
    if (wasPublished) {
      Context context = job.bench().context();
      for (SqlSource statement : model.declared().get(ModelKeys.AFTER_PUBLISH)) {
        job.bench()
            .session()
            .execute(
                model
                    .template(statement)
                    .render(
                        hole ->
                            hole.ref()
                                .map(ref -> context.whole(context.node(ref)))
                                .orElse(published.get().table().sql())));
      }
    }
  }

  /**
   * The ledger keeps the privileges that were granted, so that one taken out of the file is
   * revoked.
   */
  private static void grant(Job job, ModelNode model, Published published) {
    Map<String, List<String>> wanted = new TreeMap<>();
    model
        .declared()
        .get(ModelKeys.GRANTS)
        .forEach(grant -> wanted.put(grant.name(), grant.value()));
    String summary =
        wanted.isEmpty()
            ? ""
            : Definitions.hash(wanted.toString()) + "," + String.join(",", wanted.keySet());
    if (summary.equals(published.grants())) {
      return;
    }
    Stream.of(published.grants().split(",", -1))
        .skip(1)
        .forEach(privilege -> wanted.putIfAbsent(privilege, List.of()));
    wanted.forEach(
        (privilege, grantees) -> {
          if (!job.bench().session().grant(published.table(), privilege, grantees)) {
            job.journal()
                .say(
                    RunListener.Level.INFO,
                    "grants are not applied: the target "
                        + job.project().targetName()
                        + " has no privileges");
          }
        });
    job.bench()
        .record(new Update(model.ref(), state -> state.change(each -> each.withGrants(summary))));
  }
}
