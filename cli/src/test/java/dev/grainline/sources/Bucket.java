package dev.grainline.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.grainline.conformance.TestProject;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** A new bucket in the SeaweedFS of {@code .ci/with-servers}, without which the test is skipped. */
public final class Bucket implements AutoCloseable {
  public static final String SECRET = "test-s3-secret";

  private final String endpoint = Objects.toString(System.getenv("GRAINLINE_TEST_S3"), "");
  private final String name = "b" + UUID.randomUUID().toString().substring(0, 8);
  private final S3Client s3;

  public Bucket() {
    assumeTrue(!endpoint.isEmpty(), "needs .ci/with-servers");
    assertThat(System.getenv("AWS_EC2_METADATA_DISABLED")).isEqualTo("true");
    s3 =
        S3Client.builder()
            .endpointOverride(URI.create(endpoint))
            .region(Region.US_EAST_1)
            .forcePathStyle(true)
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create("test-key", SECRET)))
            .build();
    s3.createBucket(request -> request.bucket(name));
  }

  /** Gives the project a connection, {@code lake}, whose secret is in {@code S3_SECRET}. */
  public TestProject connect(TestProject project) {
    return project
        .settings(
            "connections: {lake: {type: s3, endpoint: '%s', region: us-east-1, access_key: test-key, secret_key: '${S3_SECRET}'}}"
                .formatted(endpoint))
        .env("S3_SECRET", SECRET);
  }

  public String address(String key) {
    return "s3://" + name + "/" + key;
  }

  public Bucket put(String key, String text) {
    return put(key, text.getBytes(UTF_8));
  }

  public Bucket put(String key, byte[] bytes) {
    s3.putObject(request -> request.bucket(name).key(key), RequestBody.fromBytes(bytes));
    return this;
  }

  /** The objects whose keys start so, in the order of their keys. */
  public List<String> texts(String prefix) {
    return s3.listObjectsV2(request -> request.bucket(name).prefix(prefix)).contents().stream()
        .map(
            object ->
                s3.getObjectAsBytes(request -> request.bucket(name).key(object.key()))
                    .asUtf8String())
        .toList();
  }

  public void delete(String key) {
    s3.deleteObject(request -> request.bucket(name).key(key));
  }

  @Override
  public void close() {
    s3.close();
  }
}
