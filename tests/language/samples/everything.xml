<?xml version="1.0" encoding="utf-8"?>
<project xmlns="http://www.plcopen.org/xml/tc6_0201"><types><pous>
<pou name="Main" pouType="program"><interface><localVars>
<variable name="A" address=""><type><BOOL/></type></variable>
<variable name="B" address=""><type><BOOL/></type></variable>
<variable name="Y" address=""><type><BOOL/></type></variable>
<variable name="N" address=""><type><INT/></type><initialValue><simpleValue value=" 3"/></initialValue></variable>
<variable name="R" address=""><type><REAL/></type></variable>
<variable name="Timer" address=""><type><derived name="TON"/></type></variable>
<variable name="Steps" address=""><type><derived name="Seq"/></type></variable></localVars></interface><body><LD>
<leftPowerRail localId="1"><position x="0" y="10"/></leftPowerRail>
<contact localId="2"><position x="0" y="20"/><connectionPointIn><connection refLocalId="1" formalParameter=""/></connectionPointIn><variable>A</variable></contact>
<contact localId="3" edge="rising"><position x="0" y="30"/><connectionPointIn><connection refLocalId="1" formalParameter=""/></connectionPointIn><variable>B</variable></contact>
<inVariable localId="4"><position x="0" y="40"/><expression>T#1s</expression></inVariable>
<block localId="5" typeName="TON" instanceName="Timer"><position x="0" y="50"/><inputVariables><variable formalParameter="IN" edge="none"><connectionPointIn><connection refLocalId="2" formalParameter=""/><connection refLocalId="3" formalParameter=""/></connectionPointIn></variable><variable formalParameter="PT" edge="none"><connectionPointIn><connection refLocalId="4" formalParameter=""/></connectionPointIn></variable></inputVariables><outputVariables><variable formalParameter="Q"/><variable formalParameter="ET"/></outputVariables></block>
<coil localId="6" storage="set"><position x="0" y="60"/><connectionPointIn><connection refLocalId="5" formalParameter="Q"/></connectionPointIn><variable>Y</variable></coil>
<inVariable localId="7"><position x="0" y="70"/><expression>8</expression></inVariable>
<inVariable localId="8"><position x="0" y="80"/><expression>N</expression></inVariable>
<block localId="9" typeName="DIV" instanceName=""><position x="0" y="90"/><inputVariables><variable formalParameter="EN" edge="none"><connectionPointIn><connection refLocalId="6" formalParameter=""/></connectionPointIn></variable><variable formalParameter="IN1" edge="none"><connectionPointIn><connection refLocalId="7" formalParameter=""/></connectionPointIn></variable><variable formalParameter="IN2" edge="none"><connectionPointIn><connection refLocalId="8" formalParameter=""/></connectionPointIn></variable></inputVariables><outputVariables><variable formalParameter="ENO"/><variable formalParameter="OUT"/></outputVariables></block>
<inVariable localId="10"><position x="0" y="100"/><expression>2</expression></inVariable>
<block localId="11" typeName="SEL" instanceName=""><position x="0" y="110"/><inputVariables><variable formalParameter="G" edge="rising"><connectionPointIn><connection refLocalId="9" formalParameter="ENO"/></connectionPointIn></variable><variable formalParameter="IN0" edge="none"><connectionPointIn><connection refLocalId="9" formalParameter="OUT"/></connectionPointIn></variable><variable formalParameter="IN1" edge="none"><connectionPointIn><connection refLocalId="10" formalParameter=""/></connectionPointIn></variable></inputVariables><outputVariables><variable formalParameter="OUT"/></outputVariables></block>
<inOutVariable localId="12"><position x="0" y="120"/><connectionPointIn><connection refLocalId="11" formalParameter=""/></connectionPointIn><expression>N</expression></inOutVariable>
<block localId="13" typeName="INT_TO_REAL" instanceName=""><position x="0" y="130"/><inputVariables><variable formalParameter="IN" edge="none"><connectionPointIn><connection refLocalId="11" formalParameter=""/></connectionPointIn></variable></inputVariables><outputVariables><variable formalParameter="OUT"/></outputVariables></block>
<connector localId="14" name="Over"><position x="0" y="140"/><connectionPointIn><connection refLocalId="13" formalParameter=""/></connectionPointIn></connector>
<continuation localId="15" name="Over"><position x="0" y="150"/></continuation>
<outVariable localId="16"><position x="0" y="160"/><connectionPointIn><connection refLocalId="15" formalParameter=""/></connectionPointIn><expression>R</expression></outVariable>
<contact localId="17" negated="true"><position x="0" y="170"/><connectionPointIn><connection refLocalId="1" formalParameter=""/></connectionPointIn><variable>Y</variable></contact>
<jump localId="18" label="End"><position x="0" y="180"/><connectionPointIn><connection refLocalId="17" formalParameter=""/></connectionPointIn></jump>
<inVariable localId="19"><position x="0" y="190"/><expression>A</expression></inVariable>
<block localId="20" typeName="Seq" instanceName="Steps"><position x="0" y="200"/><inputVariables><variable formalParameter="Go" edge="none"><connectionPointIn><connection refLocalId="19" formalParameter=""/></connectionPointIn></variable></inputVariables><outputVariables><variable formalParameter="N"/></outputVariables></block>
<label localId="21" label="End"><position x="0" y="210"/></label>
</LD></body></pou>
<pou name="Seq" pouType="functionBlock"><interface><localVars>
<variable name="Wait" address=""><type><derived name="TON"/></type></variable></localVars><inputVars>
<variable name="Go" address=""><type><BOOL/></type></variable></inputVars><outputVars>
<variable name="N" address=""><type><INT/></type></variable></outputVars></interface><body><SFC>
<leftPowerRail localId="1"><position x="0" y="10"/></leftPowerRail>
<inVariable localId="2"><position x="0" y="20"/><expression>Go</expression></inVariable>
<inVariable localId="3"><position x="0" y="30"/><expression>T#20ms</expression></inVariable>
<block localId="4" typeName="TON" instanceName="Wait"><position x="0" y="40"/><inputVariables><variable formalParameter="IN" edge="none"><connectionPointIn><connection refLocalId="2" formalParameter=""/></connectionPointIn></variable><variable formalParameter="PT" edge="none"><connectionPointIn><connection refLocalId="3" formalParameter=""/></connectionPointIn></variable></inputVariables><outputVariables><variable formalParameter="Q"/></outputVariables></block>
<contact localId="5"><position x="0" y="50"/><connectionPointIn><connection refLocalId="4" formalParameter="Q"/></connectionPointIn><variable>Go</variable></contact>
<step localId="50" name="Idle" initialStep="true"></step>
<selectionDivergence localId="56" ><connectionPointIn><connection refLocalId="50"/></connectionPointIn></selectionDivergence>
<transition localId="51" ><connectionPointIn><connection refLocalId="56"/></connectionPointIn><condition><connectionPointIn><connection refLocalId="5"/></connectionPointIn></condition></transition>
<step localId="52" name="Busy"><connectionPointIn><connection refLocalId="51"/></connectionPointIn></step>
<actionBlock localId="53" ><connectionPointIn><connection refLocalId="52"/></connectionPointIn><action qualifier="D" duration="T#1s"><inline><IL>LD N
ADD 1
ST N</IL></inline></action></actionBlock>
<transition localId="54" priority="1"><connectionPointIn><connection refLocalId="52"/></connectionPointIn><condition><inline name=""><ST>NOT Go</ST></inline></condition></transition>
<jumpStep localId="55" targetName="Idle"><connectionPointIn><connection refLocalId="54"/></connectionPointIn></jumpStep>
</SFC></body></pou></pous></types>
<instances><configurations><configuration name="C"><resource name="R"><task name="T" priority="0" interval="T#10ms"><pouInstance name="Main" typeName="Main"/></task></resource></configuration></configurations></instances></project>
