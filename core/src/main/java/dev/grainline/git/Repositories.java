package dev.grainline.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.eclipse.jgit.errors.ConfigInvalidException;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;

/** Opens repositories on disk. */
final class Repositories {
  private Repositories() {}

  /** Opens a work tree's repository, or a bare one. */
  static Repository open(Path folder) throws IOException {
    IsolatedGitConfig.installIfAsked();
    FileRepositoryBuilder builder = new FileRepositoryBuilder().setMustExist(true);
    if (Files.exists(folder.resolve(Constants.DOT_GIT))) {
      builder.setWorkTree(folder.toFile());
    } else {
      builder.setGitDir(folder.toFile()).setBare();
    }
    requireSha1(builder.setup().getGitCommonDir().toPath().resolve(Constants.CONFIG));
    return builder.build();
  }

  /** Whether it was cloned with a filter, and so leaves objects with its remote. */
  static boolean isPartial(Repository repository) {
    Config config = repository.getConfig();
    return config.getString("extensions", null, "partialClone") != null
        || config.getSubsections("remote").stream()
            .anyMatch(remote -> config.getBoolean("remote", remote, "promisor", false));
  }

  /** JGit would take the first 40 digits of a longer id for a whole one. */
  private static void requireSha1(Path file) throws IOException {
    if (!Files.exists(file)) {
      return;
    }
    Config config = new Config();
    try {
      config.fromText(new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", ""));
    } catch (ConfigInvalidException e) {
      throw new IOException(file + " is malformed", e);
    }
    if ("sha256".equals(config.getString("extensions", null, "objectFormat"))) {
      throw new IOException("it names its objects by SHA-256, and Grainline reads only SHA-1");
    }
  }
}
