<configuration>
  <conversionRule conversionWord="plainMessage" class="dev.muster.server.PlainMessage"/>
  <conversionRule conversionWord="plainTrace" class="dev.muster.server.PlainTrace"/>
  <conversionRule conversionWord="jsonLine" class="dev.muster.server.JsonLine"/>
  <define name="linePattern" class="dev.muster.server.LogOptions$LinePattern"/>
  <define name="requestLevel" class="dev.muster.server.LogOptions$RequestLevel"/>

  <!-- Standard output is kept for what commands print. -->
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>${linePattern}</pattern>
    </encoder>
  </appender>

  <logger name="dev.muster" level="${MUSTER_LOG:-INFO}"/>
  <logger name="dev.muster.bus.RequestLog" level="${requestLevel}"/>
  <logger name="org.flywaydb" level="ERROR"/>
  <!-- It repeats PostgreSQL's notices. The store reports what they lead to. -->
  <logger name="io.vertx.pgclient" level="ERROR"/>

  <!-- It warns of each member that comes or goes, and of each message that fails. The members report what that leads to. -->
  <logger name="com.hazelcast" level="${MUSTER_HAZELCAST_LOG:-OFF}"/>
  <logger name="io.vertx.core.eventbus.impl.clustered" level="${MUSTER_HAZELCAST_LOG:-OFF}"/>
  <logger name="io.vertx.spi.cluster" level="${MUSTER_HAZELCAST_LOG:-OFF}"/>

  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
