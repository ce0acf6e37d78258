package dev.grainline.git;

import dev.grainline.git.internal.GitSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.lib.PersonIdent;

/** A git repository in a folder, made with no git program. */
public record TestRepository(Path root) {
  public static TestRepository init(Path root) {
    GitSettings.isolate();
    IsolatedGitConfig.installIfAsked();
    try {
      Git.init().setDirectory(root.toFile()).setInitialBranch("main").call().close();
    } catch (GitAPIException e) {
      throw new AssertionError(e);
    }
    return new TestRepository(root).write(".gitignore", ".grainline/\n");
  }

  public TestRepository write(String path, String content) {
    try {
      Files.createDirectories(root.resolve(path).getParent());
      Files.writeString(root.resolve(path), content);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
    return this;
  }

  /** Commits all that is in the folder, and gives the commit's id. */
  public String commit() {
    try (Git git = Git.open(root.toFile())) {
      git.add().addFilepattern(".").call();
      git.add().addFilepattern(".").setUpdate(true).call();
      return git.commit()
          .setMessage("Change")
          .setAuthor("test", "test@example.com")
          .setCommitter("test", "test@example.com")
          .call()
          .name();
    } catch (IOException | GitAPIException e) {
      throw new AssertionError(e);
    }
  }

  public void tag(String name) {
    try (Git git = Git.open(root.toFile())) {
      git.tag()
          .setName(name)
          .setMessage(name)
          .setTagger(new PersonIdent("test", "test@example.com"))
          .call();
    } catch (IOException | GitAPIException e) {
      throw new AssertionError(e);
    }
  }
}
