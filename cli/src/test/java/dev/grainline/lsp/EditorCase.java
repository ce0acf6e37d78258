package dev.grainline.lsp;

import dev.grainline.api.Grainline;
import dev.grainline.cli.internal.lsp.GrainlineServer;
import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** A small project, and an editor that is served in this process. */
abstract class EditorCase extends Conformance {
  private final List<Editor> editors = new ArrayList<>();

  final TestProject shop() {
    return project()
        .events("1,2024-01-01 10:00:00,5,ios", "2,2024-01-02 11:00:00,7,web")
        .settings("vars: {least: 1}")
        .write("macros/cents.sql", "({{value}} * 100)")
        .model(
            "daily",
            """
    materialization: incremental
    description: Spending, by <b>user</b>.
    grain: [user_id]
    sql: |
      select user_id, sum(amount) as spent
      from {{source.events}} e group by user_id
    columns:
      spent: {description: Spent that day., tests: [not_null]}
    """)
        .model(
            "totals",
            """
    materialization: cumulative
    from: ref.daily
    grain:
      - user_id
    columns:
      so_far: {agg: sum, of: spent, where: spent > 0}
    """)
        .write(
            "models/top.sql", "select d.user_id, spent\nfrom {{ref.daily}} d\nwhere d.spent > 1\n");
  }

  final Editor open(TestProject p) throws IOException {
    Pipe requests = Pipe.open();
    Pipe answers = Pipe.open();
    new Thread(
            () -> {
              try (OutputStream out = Channels.newOutputStream(answers.sink())) {
                GrainlineServer.serve(
                    Channels.newInputStream(requests.source()), out, Grainline::builder);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            })
        .start();
    editors.add(
        new Editor(
            p.directory(),
            Channels.newInputStream(answers.source()),
            Channels.newOutputStream(requests.sink())));
    return editors.get(editors.size() - 1);
  }

  @AfterEach
  final void closeEditors() {
    editors.forEach(Editor::close);
  }
}
