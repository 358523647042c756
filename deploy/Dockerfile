# From the root of the checkout: docker build --file deploy/Dockerfile --tag muster .

# The jar holds PostgreSQL for the kind of machine that builds it, so both stages must have the same platform.
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 mvn --batch-mode --no-transfer-progress -Dmaven.test.skip=true package

FROM eclipse-temurin:17-jre
# PostgreSQL refuses root, and wants its user to have a name.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home muster \
    && install --directory --owner muster --group muster --mode 0700 /var/lib/muster \
    && printf '#!/bin/sh\nexec java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -jar /opt/muster/muster.jar "$@"\n' >/usr/local/bin/muster \
    && chmod 755 /usr/local/bin/muster
COPY --from=build /source/target/muster.jar /opt/muster/muster.jar

USER 10001:10001
# Beyond loopback, both ports have TLS.
ENV LANG=C.UTF-8 \
    MUSTER_DATA=/var/lib/muster \
    MUSTER_HTTP_ADDRESS=0.0.0.0:8080 \
    MUSTER_GRPC_ADDRESS=0.0.0.0:50053 \
    MUSTER_LOG_FORMAT=json
VOLUME /var/lib/muster
EXPOSE 8080 50053
# It sends no token, and stays on loopback, so it need not know who signed the certificate.
HEALTHCHECK --interval=10s --start-period=1m \
    CMD curl --silent --fail --insecure https://127.0.0.1:8080/readyz || curl --silent --fail http://127.0.0.1:8080/readyz
ENTRYPOINT ["java", "-XX:+ExitOnOutOfMemoryError", "-XX:+UseParallelGC", "-XX:MaxTenuringThreshold=2", "-XX:MetaspaceSize=128m", "-XX:MaxRAMPercentage=60", "-jar", "/opt/muster/muster.jar"]
CMD ["serve"]
