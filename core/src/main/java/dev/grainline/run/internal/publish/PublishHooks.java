package dev.grainline.run.internal.publish;

import com.google.gson.JsonObject;
import dev.grainline.config.SqlSource;
import dev.grainline.engine.Session;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.internal.input.RelationNames;
import dev.grainline.model.Keys;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.plan.Edit;
import dev.grainline.project.Definitions;
import dev.grainline.run.RunListener;
import dev.grainline.run.internal.export.Exports;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.run.internal.session.HookStatements;
import dev.grainline.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What follows a model's publishes: its indexes, comments and grants, and its {@code after_publish}
 * statements.
 */
public final class PublishHooks {
  private static final String LAYOUT = Entry.NOTE + "layout";

  private PublishHooks() {}

  public static void run(BuildContext build, ModelNode model, boolean wasPublished) {
    Optional<Published> published = build.state(model).published();
    if (published.isEmpty()
        || build.states().isBorrowed(model.ref())
        || Edit.of(model, build.states()) != Edit.NONE) {
      return;
    }
    arrange(build, model);
    annotate(build.bench().session(), model.declared(), published.get());
    // Statements and grants are written for production, and may name its tables.
    if (build.project().places().isEnvironment()) {
      return;
    }
    grant(build, model, published.get());
    if (wasPublished) {
      execute(build, model, model.declared().get(ModelKeys.AFTER_PUBLISH), published.get().table());
    }
  }

  /** Runs the {@code before_build} statements of models that are about to be computed. */
  public static void before(BuildContext build, List<ModelNode> models) {
    if (!build.project().places().isEnvironment()) {
      models.forEach(
          model ->
              execute(
                  build,
                  model,
                  model.declared().get(ModelKeys.BEFORE_BUILD),
                  build.project().table(model)));
    }
  }

  private static void execute(
      BuildContext build, ModelNode model, List<SqlSource> statements, TableName own) {
    HookStatements hooks = new HookStatements(build.bench().session());
    for (SqlSource statement : statements) {
      Exports.doubt(build.warehouse(), build.bench(), model);
      Context context = build.bench().context();
      hooks.execute(
          statement.at(),
          () ->
              RelationNames.render(
                  model.template(statement),
                  context,
                  Optional.of(model.name()),
                  hole ->
                      hole.ref().map(ref -> context.whole(context.node(ref))).orElse(own.sql())));
    }
    hooks.finish();
  }

  /** Gives a table the buckets and the order that its model has now, if they have changed. */
  public static void arrange(BuildContext build, ModelNode model) {
    Model declared = model.declared();
    JsonObject wanted = new JsonObject();
    declared
        .find(ModelKeys.BUCKET_BY)
        .ifPresent(
            buckets ->
                wanted.addProperty(
                    "buckets",
                    buckets.get(ModelKeys.BUCKETS) + " " + buckets.get(ModelKeys.BUCKET_COLUMNS)));
    declared
        .get(ModelKeys.SORT_BY)
        .forEach(term -> wanted.addProperty("order " + wanted.size(), term));
    if (wanted.equals(
            build.warehouse().ledger().notes(LAYOUT).getOrDefault(model.ref(), new JsonObject()))
        || Edit.of(model, build.states()) != Edit.NONE
        || model.timing().form() == Timing.Form.VIEW) {
      return;
    }
    Session session = build.bench().session();
    TableName table = build.state(model).published().orElseThrow().storage();
    session
        .columns(table)
        .ifPresent(
            columns ->
                session.arrange(
                    table, Destination.own(model, build.project()).layout(new Rows("", columns))));
    build.bench().record(List.of(), List.of(new Entry(LAYOUT, model.ref(), wanted)));
  }

  /** A comment that the file lacks may be one that {@code after_publish} has set. */
  private static void annotate(Session session, Model model, Published published) {
    if (published.form() != Timing.Form.VIEW) {
      session.index(published.storage(), model.get(ModelKeys.INDEXES));
    }
    Map<String, String> columns = new TreeMap<>();
    model
        .columns()
        .forEach(
            column -> columns.put(column.name(), column.value().find(Keys.DESCRIPTION).orElse("")));
    session.comment(
        published.table(),
        model.find(Keys.DESCRIPTION).orElse(""),
        columns,
        !model.get(ModelKeys.AFTER_PUBLISH).isEmpty());
  }

  /**
   * The ledger keeps the privileges that were granted, so that one taken out of the file is
   * revoked.
   */
  private static void grant(BuildContext build, ModelNode model, Published published) {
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
          if (!build.bench().session().grant(published.table(), privilege, grantees)) {
            build
                .recorder()
                .say(
                    RunListener.Level.INFO,
                    "grants are not applied: the target "
                        + build.project().targetName()
                        + " has no privileges");
          }
        });
    build
        .bench()
        .record(new Update(model.ref(), state -> state.change(each -> each.withGrants(summary))));
  }
}
