<?xml version="1.0" encoding="UTF-8"?>
<!--
  Packs an agent. Its jar joins the application's class path, so only the entry point and the
  launcher keep their names; PrivateLoader finds all else as shunt-private/NAME.data.
  Nothing is compressed, since inflating would slow the start of every JVM.
-->
<project name="agent-jar">
  <macrodef name="agent-jar">
    <attribute name="entry"/>
    <attribute name="visible"/>
    <element name="content" implicit="true"/>
    <sequential>
      <!-- A JVM aborts if it cannot load an agent, so the way to the warning is built for Java 8. -->
      <delete dir="${jar}.java8"/>
      <mkdir dir="${jar}.java8"/>
      <javac srcdir="${sources}" includes="@{visible}" destdir="${jar}.java8" release="8" debug="true"
          sourcepath="" classpath="${classes}" classpathref="maven.compile.classpath"
          includeantruntime="false" createMissingPackageInfoClass="false">
        <compilerarg line="-proc:none -Xlint:-options"/>
      </javac>
      <delete file="${jar}"/>
      <jar destfile="${jar}" filesonly="true" compress="false" modificationtime="2026-01-01T00:00:00Z">
        <manifest>
          <attribute name="Premain-Class" value="@{entry}"/>
          <attribute name="Agent-Class" value="@{entry}"/>
          <attribute name="Can-Retransform-Classes" value="true"/>
        </manifest>
        <zipfileset dir="${root}" includes="LICENSE,NOTICE" prefix="META-INF"/>
        <fileset dir="${jar}.java8"/>
        <content/>
      </jar>
    </sequential>
  </macrodef>

  <target name="adapter">
    <patternset id="visible" includes="dev/shunt/agent/launch/**,dev/shunt/adapter/AdapterMain.class"/>
    <delete file="${jar}.libraries"/>
    <zip destfile="${jar}.libraries" filesonly="true" compress="false" modificationtime="2026-01-01T00:00:00Z">
      <zipfileset src="${org.slf4j:slf4j-api:jar}" includes="org/**"/>
      <zipfileset src="${ch.qos.logback:logback-core:jar}" includes="ch/**"/>
      <zipfileset src="${ch.qos.logback:logback-classic:jar}" includes="ch/**"/>
    </zip>
    <!-- Only faults that wait for a request need this one, so it can be compressed. -->
    <delete file="${jar}.decoders"/>
    <zip destfile="${jar}.decoders" filesonly="true" modificationtime="2026-01-01T00:00:00Z">
      <zipfileset src="${dev.shunt:shunt-analysis:jar}" includes="dev/shunt/analysis/protocol/*"/>
      <zipfileset src="${io.netty:netty-common:jar}" includes="io/**"/>
      <zipfileset src="${io.netty:netty-buffer:jar}" includes="io/**"/>
      <zipfileset src="${io.netty:netty-transport:jar}" includes="io/netty/channel/*"/>
      <zipfileset src="${io.netty:netty-codec-base:jar}" includes="io/netty/handler/codec/*"/>
      <zipfileset src="${io.netty:netty-codec-http:jar}" includes="io/netty/handler/codec/http/*"/>
      <zipfileset src="${io.netty:netty-codec-http2:jar}" includes="io/**"/>
    </zip>
    <agent-jar entry="dev.shunt.adapter.AdapterMain" visible="**/AdapterMain.java,**/Launcher.java">
      <zipfileset file="${jar}.decoders" fullpath="shunt-private/decoders.data"/>
      <zipfileset file="${jar}.libraries" fullpath="shunt-private/libraries.data"/>
      <fileset dir="${classes}" includes="**/PrivateLoader.class"/>
      <zipfileset src="${org.slf4j:slf4j-api:jar}" includes="META-INF/LICENSE.txt" fullpath="META-INF/licenses/SLF4J"/>
      <zipfileset src="${net.bytebuddy:byte-buddy:jar}" includes="META-INF/licenses/ASM"/>
      <mappedresources>
        <resources>
          <fileset dir="${classes}" excludes="**/package-info.class">
            <patternset>
              <invert refid="visible"/>
            </patternset>
          </fileset>
          <zipfileset src="${dev.shunt:shunt-core:jar}" includes="dev/**" excludes="**/package-info.class"/>
          <zipfileset src="${net.bytebuddy:byte-buddy:jar}" includes="net/bytebuddy/jar/asm/*.class"/>
        </resources>
        <globmapper from="*" to="shunt-private/*.data"/>
      </mappedresources>
    </agent-jar>
  </target>

  <!-- The adapter's jar without shared memory, and with this module's wiring. -->
  <target name="dummy">
    <agent-jar entry="dev.shunt.dummy.DummyMain" visible="**/DummyMain.java">
      <zipfileset src="${dev.shunt:shunt-adapter:jar}"
          excludes="META-INF/*,**/dev/shunt/adapter/**,**/dev/shunt/core/shm/**"/>
      <mappedresources>
        <fileset dir="${classes}" includes="**/Dummy.class"/>
        <globmapper from="*" to="shunt-private/*.data"/>
      </mappedresources>
    </agent-jar>
  </target>
</project>
