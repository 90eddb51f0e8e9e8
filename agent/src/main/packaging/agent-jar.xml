<?xml version="1.0" encoding="UTF-8"?>
<!--
  Packs an agent. Its jar joins the application's class path, so only the entry point and the
  launcher keep their names; PrivateLoader finds all else as shunt-private/NAME.data.
  Nothing is compressed, since inflating would slow the start of every JVM.
-->
<project name="agent-jar">
  <macrodef name="agent-jar">
    <attribute name="entry"/>
    <element name="content" implicit="true"/>
    <sequential>
      <delete file="${jar}"/>
      <jar destfile="${jar}" filesonly="true" compress="false" modificationtime="2026-01-01T00:00:00Z">
        <manifest>
          <attribute name="Premain-Class" value="@{entry}"/>
          <attribute name="Agent-Class" value="@{entry}"/>
          <attribute name="Can-Retransform-Classes" value="true"/>
        </manifest>
        <zipfileset dir="${root}" includes="LICENSE,NOTICE" prefix="META-INF"/>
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
    <agent-jar entry="dev.shunt.adapter.AdapterMain">
      <zipfileset file="${jar}.libraries" fullpath="shunt-private/libraries.data"/>
      <fileset dir="${classes}" excludes="**/package-info.class">
        <patternset refid="visible"/>
      </fileset>
      <zipfileset src="${org.slf4j:slf4j-api:jar}" includes="META-INF/LICENSE.txt" fullpath="META-INF/licenses/SLF4J"/>
      <mappedresources>
        <resources>
          <fileset dir="${classes}" excludes="**/package-info.class">
            <patternset>
              <invert refid="visible"/>
            </patternset>
          </fileset>
          <zipfileset src="${dev.shunt:shunt-core:jar}" includes="dev/**" excludes="**/package-info.class"/>
        </resources>
        <globmapper from="*" to="shunt-private/*.data"/>
      </mappedresources>
    </agent-jar>
  </target>

  <!-- The adapter's jar without shared memory, and with this module's wiring. -->
  <target name="dummy">
    <agent-jar entry="dev.shunt.dummy.DummyMain">
      <zipfileset src="${dev.shunt:shunt-adapter:jar}"
          excludes="META-INF/*,**/dev/shunt/adapter/**,**/dev/shunt/core/shm/**"/>
      <fileset dir="${classes}" includes="**/DummyMain.class"/>
      <mappedresources>
        <fileset dir="${classes}" includes="**/Dummy.class"/>
        <globmapper from="*" to="shunt-private/*.data"/>
      </mappedresources>
    </agent-jar>
  </target>
</project>
